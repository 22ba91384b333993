@echo off
rem Double-click this file to open the workbook.
pushd "%~dp0"
if not exist workbook.py (
    echo Unzip the download first: right-click it, choose Extract All, and start from the new folder.
    goto failed
)
rem Each is tried, because "python" may be only a link to the Microsoft Store.
set "PYTHON="
for %%P in (py python python3 "%USERPROFILE%\anaconda3\python.exe" "%USERPROFILE%\miniconda3\python.exe") do if not defined PYTHON call :try %%P
if not defined PYTHON (
    echo liftlab needs Python 3.11 or newer. Install it from https://www.python.org/downloads/
    echo Then double-click this file again.
    goto failed
)
%PYTHON% workbook.py %*
if errorlevel 1 goto failed
exit /b 0

:try
%1 -c "import sys; sys.exit(sys.version_info < (3, 11))" >nul 2>nul
if "%errorlevel%"=="0" set PYTHON=%1
exit /b 0

:failed
rem The window would close before the message could be read.
pause
exit /b 1
