# Set up whatever is missing, in this folder's .venv, and run a minebot command: .\run.ps1 demo
$ErrorActionPreference = "Stop"
$venv = Join-Path $PSScriptRoot ".venv"
$python = Join-Path $venv "Scripts\python.exe"
$project = Join-Path $PSScriptRoot "pyproject.toml"
$stamp = Join-Path $venv "installed"

if (-not (Test-Path $stamp) -or (Get-FileHash $stamp).Hash -ne (Get-FileHash $project).Hash) {
    Write-Host "Installing minebot's libraries in $venv. That takes a minute or two."
    if (-not (Test-Path $python)) {
        if (Get-Command py -ErrorAction SilentlyContinue) { py -3 -m venv $venv } else { python -m venv $venv }
    }
    if (-not (Test-Path $python)) {
        Write-Host "minebot needs Python 3.10 or newer: install it from python.org."
        exit 1
    }
    & $python -m pip install --quiet --editable $PSScriptRoot
    if ($LASTEXITCODE) { exit $LASTEXITCODE }
    Copy-Item $project $stamp
    Write-Host 'Where a message or the manual gives a command as minebot, use run.ps1 in its place.'
}
& $python -m minebot @args
exit $LASTEXITCODE
