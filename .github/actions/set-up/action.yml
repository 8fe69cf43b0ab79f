name: Set up
description: Rust, Node and micromamba. Each `cargo xtask` job installs the rest of what it needs.

runs:
  using: composite
  steps:
    - name: Install the Rust that Cargo.toml names
      shell: bash
      run: |
        version=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)
        rustup toolchain install "$version" --profile minimal --component clippy,rustfmt
        rustup default "$version"
    - uses: actions/setup-node@v4
      with:
        node-version: 22
    - if: runner.os == 'Linux'
      uses: mamba-org/setup-micromamba@v2
      with:
        init-shell: none
