# A tag such as v1.2.3 becomes a draft release. docs/releasing.md lists the secrets; all are optional.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - os: macos-latest
          - os: windows-latest
          # In Debian 12, so that the .deb also runs on its older C library.
          - os: ubuntu-24.04
            container: rust:1-bookworm
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.container }}
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - name: Check that the tag names the version
        run: |
          if ! grep -qxF "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml; then
            echo "::error::$GITHUB_REF_NAME is not the version in Cargo.toml. Change one of them."
            exit 1
          fi
      - uses: ./.github/actions/set-up
      - name: Import the Windows certificate, if there is one
        if: runner.os == 'Windows'
        shell: pwsh
        env:
          CERTIFICATE: ${{ secrets.WINDOWS_CERTIFICATE }}
          PASSWORD: ${{ secrets.WINDOWS_CERTIFICATE_PASSWORD }}
        run: |
          if (-not $env:CERTIFICATE) { exit 0 }
          $file = Join-Path $env:RUNNER_TEMP certificate.pfx
          [IO.File]::WriteAllBytes($file, [Convert]::FromBase64String($env:CERTIFICATE))
          $password = ConvertTo-SecureString $env:PASSWORD -AsPlainText -Force
          $imported = Import-PfxCertificate -FilePath $file -CertStoreLocation Cert:\CurrentUser\My -Password $password
          Remove-Item $file
          $thumbprint = ($imported | Where-Object HasPrivateKey).Thumbprint
          Add-Content $env:GITHUB_ENV "WINDOWS_CERTIFICATE_THUMBPRINT=$thumbprint"
      - name: Keep Git's own `link` from hiding the linker
        if: runner.os == 'Windows'
        run: rm -f /usr/bin/link.exe
      - run: cargo xtask dist
        env:
          APPLE_CERTIFICATE: ${{ runner.os == 'macOS' && secrets.APPLE_CERTIFICATE || '' }}
          APPLE_CERTIFICATE_PASSWORD: ${{ runner.os == 'macOS' && secrets.APPLE_CERTIFICATE_PASSWORD || '' }}
          APPLE_ID: ${{ runner.os == 'macOS' && secrets.APPLE_ID || '' }}
          APPLE_PASSWORD: ${{ runner.os == 'macOS' && secrets.APPLE_PASSWORD || '' }}
          APPLE_TEAM_ID: ${{ runner.os == 'macOS' && secrets.APPLE_TEAM_ID || '' }}
          WINDOWS_TIMESTAMP_URL: ${{ vars.WINDOWS_TIMESTAMP_URL }}
          UPDATER_PUBLIC_KEY: ${{ vars.UPDATER_PUBLIC_KEY }}
          TAURI_SIGNING_PRIVATE_KEY: ${{ secrets.TAURI_SIGNING_PRIVATE_KEY }}
          TAURI_SIGNING_PRIVATE_KEY_PASSWORD: ${{ secrets.TAURI_SIGNING_PRIVATE_KEY_PASSWORD }}
          RELEASES_URL: ${{ github.server_url }}/${{ github.repository }}/releases
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ runner.os }}
          path: target/dist/
          if-no-files-found: error

  # On new machines, which have nothing left over from the build.
  install:
    needs: build
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: macos-latest, installer: dmg }
          - { os: windows-latest, installer: msi }
          - { os: windows-latest, installer: exe }
          - { os: ubuntu-24.04, installer: deb }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 20
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: ${{ runner.os }}
      - name: Install the .dmg
        if: runner.os == 'macOS'
        env:
          IS_NOTARISED: ${{ secrets.APPLE_ID != '' }}
        run: |
          app=/Applications/Porchlight.app
          hdiutil attach ./*.dmg -nobrowse -mountpoint "$RUNNER_TEMP/image"
          ditto "$RUNNER_TEMP/image/Porchlight.app" "$app"
          hdiutil detach "$RUNNER_TEMP/image"
          for program in porchlight porchlight-app; do
            lipo "$app/Contents/MacOS/$program" -verify_arch arm64 x86_64
          done
          codesign --verify --deep --strict "$app"
          if [ "$IS_NOTARISED" = true ]; then spctl --assess --type execute "$app"; fi
          echo "$app/Contents/MacOS" >> "$GITHUB_PATH"
      - name: Install the .exe, for this user alone
        if: matrix.installer == 'exe'
        shell: pwsh
        run: |
          $installer = Start-Process (Get-Item *.exe).FullName -ArgumentList '/S' -Wait -PassThru
          if ($installer.ExitCode -ne 0) { throw "the installer ended with $($installer.ExitCode)" }
          Add-Content $env:GITHUB_PATH (Join-Path $env:LOCALAPPDATA Porchlight)
      - name: Install the .msi
        if: matrix.installer == 'msi'
        shell: pwsh
        run: |
          $installer = Start-Process msiexec -ArgumentList '/quiet', '/i', (Get-Item *.msi).FullName -Wait -PassThru
          if ($installer.ExitCode -ne 0) { throw "msiexec ended with $($installer.ExitCode)" }
          Add-Content $env:GITHUB_PATH (Join-Path $env:ProgramFiles Porchlight)
      - name: Install the .deb
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install --yes ./*.deb
      - name: Share a folder, connect an assistant and check the set-up
        run: |
          mkdir Shared
          porchlight folders add Shared
          porchlight connect claude-desktop
          porchlight doctor
      - name: Download what reads scans from its makers, and read one
        run: |
          porchlight scans on
          echo "$SCAN" | base64 --decode > scan.png
          porchlight convert scan.png | tee scan.md
          grep -q "Rent 4711" scan.md
        env:
          SCAN: iVBORw0KGgoAAAANSUhEUgAAAPAAAABAAQAAAAAM5MdKAAABEUlEQVR42u2Uu06EQBSGv1mIUCmlBQWvYGmyEUofycKEiTaWPhImm2inj4CXwhKoKIBjATsOO0RjacLpJt/85/KfySjhp9iw4hX/AYvKAGiAt16FfcSrttUv5nYJfEAyS94aXBwk94H00hwjT+49TTxTbw3WoOOxxjdO8OU8eQ6RBCJ3sL7nswLIFmpDhy4DYABxbSnb6yLQZy2dtoYyeKduON0CCgZH/XCHKkkmAzJHHTVTzmZ5Jb0yjXb6EKeVbbmrvtqfnmz/Dc48GXX1SaZcHP/yWqxhGxcfR9Oi87pY8lzyQk1ul/NKIkNatVyk720gUsujVOTakzE2AKHvbHLW2q3ScLQf3Qq1/oor/hf4C7sLWLT2s27iAAAAAElFTkSuQmCC

  publish:
    needs: install
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - name: Join each system's update into one list
        if: vars.UPDATER_PUBLIC_KEY != ''
        run: |
          jq --slurp 'reduce .[] as $part ({}; . * $part)' latest-*.json > latest.json
          rm latest-*.json
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum Porchlight-* > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes ./*
