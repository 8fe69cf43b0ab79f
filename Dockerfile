# The server without the app. With no arguments it speaks MCP on stdio and shares /data:
#
#   docker build --tag porchlight .
#   docker run --rm --interactive --volume "$PWD:/data" porchlight
#
# Any arguments go to the command line instead: `docker run ... porchlight convert report.pdf`.

FROM rust:1.95-bookworm AS build
WORKDIR /source
COPY . .
RUN cargo build --release --locked --package porchlight

FROM debian:bookworm-slim
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /source/target/release/porchlight /usr/local/bin/
# Writable by any `--user`. A volume here keeps activity and undo between runs.
RUN install --directory --mode=1777 /state
ENV PORCHLIGHT_HOME=/state/porchlight
WORKDIR /data
ENTRYPOINT ["porchlight"]
CMD ["mcp", "/data"]
