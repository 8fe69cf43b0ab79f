//! Which addresses may be fetched. Nothing here opens a connection.

use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};

use url::{Host, Url};

use crate::{Code, Error, Result};

/// A host, on one port or on all, that may be read although it is not on the public internet.
#[derive(Clone, Debug, PartialEq)]
pub struct AllowedHost {
    host: Host,
    port: Option<u16>,
}

impl std::str::FromStr for AllowedHost {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let parse = |text: &str| match (text.parse::<Ipv6Addr>(), text.rsplit_once(':')) {
            (Ok(address), _) => Some(Self { host: Host::Ipv6(address), port: None }),
            (_, Some((host, port))) if !port.ends_with(']') => {
                Some(Self { host: Host::parse(host).ok()?, port: Some(port.parse().ok()?) })
            }
            _ => Some(Self { host: Host::parse(text).ok()?, port: None }),
        };
        parse(text.trim()).ok_or_else(|| {
            Error::plain(
                Code::InvalidParameter,
                format!("{text:?} is not a host."),
                "Give a name or address, with or without a port: nas.local:8080.",
            )
        })
    }
}

#[derive(Debug, PartialEq)]
pub(super) struct Checked {
    /// Connect to these and no others: the name may resolve differently a second time. With none, only a
    /// proxy can reach it.
    pub addresses: Vec<SocketAddr>,
    pub is_private: bool,
}

pub(super) fn check(
    url: &Url,
    allowed: &[AllowedHost],
    resolve: impl FnOnce(&str, u16) -> io::Result<Vec<SocketAddr>>,
) -> Result<Checked> {
    let (Some(host), Some(port), "http" | "https") = (url.host(), url.port_or_known_default(), url.scheme())
    else {
        return Err(Error::new(
            Code::InvalidUrl,
            format!("{url} cannot be read. Give an address that starts with http:// or https://."),
        ));
    };
    let addresses = match host {
        Host::Ipv4(address) => vec![(address, port).into()],
        Host::Ipv6(address) => vec![(address, port).into()],
        Host::Domain(name) => resolve(name, port).unwrap_or_default(),
    };
    // A proxy would find a name like these inside its own network.
    if addresses.is_empty() && url.domain().is_none_or(sounds_private) {
        return Err(not_found(url));
    }
    let is_private = !addresses.iter().all(|address| is_public(address.ip()));
    if is_private
        && !allowed
            .iter()
            .any(|allowed| allowed.host == host.to_owned() && allowed.port.is_none_or(|only| only == port))
    {
        let message = format!(
            "Access denied: {host} is on this computer or a private network. The person can allow it in Porchlight's Settings, or with --allow-host {host}:{port}."
        );
        return Err(Error::refused(
            Code::WebRefused,
            message,
            "That address is on this computer or your private network.",
        ));
    }
    Ok(Checked { addresses, is_private })
}

pub(super) fn not_found(url: &Url) -> Error {
    let name = url.host_str().unwrap_or_default();
    Error::new(
        Code::HttpFailed,
        format!("The name {name} could not be found. Check the address and the internet connection."),
    )
}

fn sounds_private(name: &str) -> bool {
    const ENDINGS: [&str; 10] = [
        "localhost",
        "local",
        "localdomain",
        "internal",
        "intranet",
        "lan",
        "home",
        "corp",
        "private",
        "arpa",
    ];
    name.trim_end_matches('.').rsplit_once('.').is_none_or(|(_, ending)| ENDINGS.contains(&ending))
}

fn is_public(address: IpAddr) -> bool {
    match address {
        IpAddr::V4(address) => !matches!(
            address.octets(),
            [0 | 10 | 127 | 224.., ..]
                | [100, 64..=127, ..]
                | [169, 254, ..]
                | [172, 16..=31, ..]
                | [192, 168, ..]
                | [192, 0, 0 | 2, _]
                | [192, 88, 99, _]
                | [198, 18 | 19, ..]
                | [198, 51, 100, _]
                | [203, 0, 113, _]
                // Azure's platform address, which only looks public.
                | [168, 63, 129, 16]
        ),
        IpAddr::V6(address) => match address.segments() {
            // IPv4 in disguise: mapped, NAT64 and 6to4.
            [0, 0, 0, 0, 0, 0xffff, high, low]
            | [0x64, 0xff9b, 0, 0, 0, 0, high, low]
            | [0x2002, high, low, ..] => {
                is_public(Ipv4Addr::from(u32::from(high) << 16 | u32::from(low)).into())
            }
            [0x2001, ..0x200 | 0xdb8, ..] => false,
            [first, ..] => (0x2000..0x3fff).contains(&first),
        },
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn checked(url: &str, allowed: &[&str], resolves_to: &[&str]) -> Result<Checked> {
        let allowed: Vec<_> = allowed.iter().map(|host| host.parse().unwrap()).collect();
        let resolve = |_: &str, port| {
            Ok(resolves_to.iter().map(|ip| SocketAddr::new(ip.parse().unwrap(), port)).collect())
        };
        check(&url.parse().unwrap(), &allowed, resolve)
    }

    #[test]
    fn private_addresses_are_refused_however_they_are_written() {
        let hosts = "127.0.0.1 2130706433 0x7f.1 017700000001 127.1 0.0.0.0 10.1.2.3 172.31.0.1 192.168.1.1 169.254.169.254 100.64.0.1 \
                     [::1] [::] [::ffff:127.0.0.1] [::ffff:a9fe:a9fe] [64:ff9b::a00:1] [2002:7f00:1::] [fe80::1] [fd00::1] [::127.0.0.1]";
        for host in hosts.split_whitespace() {
            assert_eq!(
                checked(&format!("http://{host}/"), &[], &[]).unwrap_err().code,
                Code::WebRefused,
                "{host}"
            );
        }
        for host in ["93.184.216.34", "172.32.0.1", "[2606:2800:220:1::1]", "[::ffff:93.184.216.34]"] {
            assert!(!checked(&format!("https://{host}/"), &[], &[]).unwrap().is_private, "{host}");
        }
    }

    #[test]
    fn only_http_and_https_are_accepted() {
        for url in ["ftp://example.com/a", "gopher://example.com:70/", "data:text/plain,a"] {
            assert_eq!(checked(url, &[], &["93.184.216.34"]).unwrap_err().code, Code::InvalidUrl);
        }
    }

    #[test]
    fn a_name_is_judged_by_every_address_and_those_are_the_ones_to_connect_to() {
        assert_eq!(
            checked("http://example.com", &[], &["93.184.216.34", "10.0.0.1"]).unwrap_err().code,
            Code::WebRefused
        );
        assert_eq!(
            checked("https://example.com", &[], &["93.184.216.34"]).unwrap().addresses,
            ["93.184.216.34:443".parse().unwrap()]
        );
    }

    #[test]
    fn a_name_that_is_not_known_here_is_left_to_a_proxy_unless_it_sounds_private() {
        assert_eq!(
            checked("https://example.com", &[], &[]).unwrap(),
            Checked { addresses: vec![], is_private: false }
        );
        for host in ["wiki", "wiki.", "app.localhost", "NAS.LOCAL.", "metadata.internal", "router.home.arpa"]
        {
            assert_eq!(
                checked(&format!("http://{host}/"), &[], &[]).unwrap_err().code,
                Code::HttpFailed,
                "{host}"
            );
        }
    }

    #[test]
    fn an_allowed_host_is_allowed_on_its_own_port_only() {
        assert!(checked("http://NAS.local:8080/", &["nas.local:8080"], &["10.0.0.1"]).is_ok());
        assert!(checked("http://nas.local:8081/", &["nas.local:8080"], &["10.0.0.1"]).is_err());
        assert!(checked("http://other.local/", &["nas.local"], &["10.0.0.1"]).is_err());
        assert!(checked("http://[::1]:9/", &["::1"], &[]).is_ok());
        assert!("http://nas.local/".parse::<AllowedHost>().is_err());
    }
}
