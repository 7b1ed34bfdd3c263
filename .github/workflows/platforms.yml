name: Windows and macOS

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  desktop:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: windows-latest, python: "3.10" }
          - { os: windows-latest, python: "3.15" }
          - { os: windows-11-arm, python: "3.14" }
          - { os: macos-latest, python: "3.15" }
          - { os: macos-15-intel, python: "3.13" }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 40
    env:
      PYTHON: python
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}

      - name: Close what covers the ARM image's desktop
        if: matrix.os == 'windows-11-arm'
        shell: pwsh
        run: Get-Process | Where-Object Name -in WWAHost, wsl, WindowsTerminal | Stop-Process -Force
      - name: The demo, from nothing, as the README gives it
        if: runner.os == 'Windows'
        shell: cmd
        run: powershell -ExecutionPolicy Bypass -File run.ps1 demo --yes --seed 1
      - name: The demo, from nothing, as the README gives it
        if: runner.os == 'macOS'
        run: ./run demo --yes --seed 1

      - name: Install the test tools
        id: tools
        if: ${{ !cancelled() }}
        run: python -m pip install --prefer-binary --editable . hypothesis pytest pytest-timeout
      - name: Doctor
        if: ${{ !cancelled() && steps.tools.outcome == 'success' }}
        run: python -m minebot doctor --report
      - name: The desktop contract
        if: ${{ !cancelled() && steps.tools.outcome == 'success' }}
        run: python -m pytest --noconftest tests/desktop/contract.py
      - name: The quick tests
        if: ${{ !cancelled() && steps.tools.outcome == 'success' }}
        run: python -m pytest -m "not live and not slow"

      - uses: actions/upload-artifact@v4
        if: failure()
        with:
          name: report-${{ matrix.os }}-${{ matrix.python }}
          path: minebot-report.txt

  wheels:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - run: pipx install uv
      - run: python3 -m scripts.check_wheels
