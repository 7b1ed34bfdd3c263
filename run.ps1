# Set up whatever is missing, in this folder's .venv, and run a minebot command: .\run.ps1 demo
# Written for Windows PowerShell 5.1 as well as for 7.

$venv = Join-Path $PSScriptRoot ".venv"
$python = Join-Path $venv $(if ($env:OS -eq "Windows_NT") { "Scripts\python.exe" } else { "bin/python" })
$minebot = Join-Path $venv $(if ($env:OS -eq "Windows_NT") { "Scripts\minebot.exe" } else { "bin/minebot" })
$project = Join-Path $PSScriptRoot "pyproject.toml"
$check = Join-Path $PSScriptRoot "scripts/check_python.py"
$stamp, $madeIn, $finished = "installed", "made-in", "finished" | ForEach-Object { Join-Path $venv $_ }

function Tell($text) { [Console]::Error.WriteLine($text) }

function Read-Text($path) { if (Test-Path -LiteralPath $path) { [IO.File]::ReadAllText($path).Trim() } }

# Standard output is kept for minebot's own.
function Invoke-Aside($words) {
    $program, $rest = $words
    & $program @($rest) | ForEach-Object { Tell $_ }
    $LASTEXITCODE -eq 0
}

# The one named in PYTHON, or else the first that suits. `py -3` alone takes the newest.
function Find-Python {
    $candidates = @(@("py", "-3"), @("python"), @("python3"))
    $candidates += 15..10 | ForEach-Object { , @("py", "-3.$_") }
    if ($env:PYTHON) { $candidates = , @($env:PYTHON) }
    $candidates = @($candidates | Where-Object { Get-Command $_[0] -ErrorAction SilentlyContinue })
    foreach ($words in $candidates) {
        $options = @($words | Select-Object -Skip 1)
        & $words[0] @options $check *> $null
        if ($LASTEXITCODE -eq 0) { return , $words }
    }
    if ($candidates) { $null = Invoke-Aside ($candidates[0] + $check) }
    Tell "No Python that suits was found: install one from python.org, or name it in PYTHON."
    exit 1
}

function Install-Libraries {
    $base = Find-Python
    Tell "Installing minebot's libraries in $venv. That happens once."
    if (-not (Test-Path -LiteralPath $venv)) {
        $null = [IO.Directory]::CreateDirectory($venv)
        [IO.File]::WriteAllText($madeIn, $PSScriptRoot)
    }
    if (-not (Test-Path -LiteralPath $python) -and -not (Invoke-Aside ($base + "-m", "venv", $venv))) { exit 1 }
    $uv = "uv", "pip", "install", "--python", $python, "--editable", $PSScriptRoot,
        "--only-binary", "numba,llvmlite,numpy,opencv-python,pillow"
    $pip = $python, "-m", "pip", "install", "--prefer-binary", "--no-compile"
    # uv does not read pip's settings, so pip may reach a mirror that it cannot.
    $hasUv = Get-Command uv -ErrorAction SilentlyContinue
    $isDone = $hasUv -and (Invoke-Aside $uv)
    # Several small libraries come as source, and pip would install the build tools anew for each.
    if (-not $isDone -and (Invoke-Aside ($pip + "setuptools>=77", "hatchling", "editables"))) {
        $isDone = Invoke-Aside ($pip + "--no-build-isolation", "--editable", $PSScriptRoot)
    }
    if (-not ($isDone -or (Invoke-Aside ($pip + "--editable", $PSScriptRoot)))) { exit 1 }
    Copy-Item -LiteralPath $project $stamp
    [IO.File]::WriteAllText($finished, "")
    Tell "Where a message or the manual gives a command as minebot, use run.ps1 in its place."
}

# A program's messages on standard error are no reason to stop, whatever the caller has set.
$ErrorActionPreference = "Continue"

# A .venv of our own making is begun again if its folder has moved, since it holds absolute paths;
# if its Python is gone; or if it was never finished, since there may now be a better Python.
if ($madeFor = Read-Text $madeIn) {
    if ($madeFor -ne $PSScriptRoot -or -not (Test-Path -LiteralPath $python) -or -not (Test-Path -LiteralPath $finished)) {
        Remove-Item -LiteralPath $venv -Recurse -Force -ErrorAction Stop
    }
}
if ((Read-Text $stamp) -cne (Read-Text $project)) { Install-Libraries }

# PowerShell reads 3,7 as a list. With -File it splits --record=C:\x at the colon instead.
$words = @($args | ForEach-Object { if ($_ -is [array]) { $_ -join "," } else { $_ } })
$typed = [Environment]::GetCommandLineArgs()
for ($at = 1; -not $MyInvocation.Line -and $at -lt $typed.Count; $at++) {
    if ($typed[$at] -like "*run.ps1") { $words = @($typed | Select-Object -Skip ($at + 1)); break }
}
# Before 7.3, a word with a space is put in quotes, and a backslash at its end escapes the last one.
if ($PSVersionTable.PSVersion -lt [version]"7.3") {
    $words = @($words | ForEach-Object { "$_" -replace '^(.*\s.*?)(\\+)$', '$1$2$2' })
}
# Not `python -m minebot`, which would import the person's own files from the current folder.
if ($MyInvocation.ExpectingInput) {
    $OutputEncoding = New-Object Text.UTF8Encoding $false
    # Where a script names this variable outright, -File first reads standard input to its end.
    Get-Variable input -ValueOnly | ForEach-Object { $_ } | & $minebot @words
} else {
    & $minebot @words
}
exit $LASTEXITCODE
