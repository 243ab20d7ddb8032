; Installs Shoal for one user, so it needs no administrator. packaging/package gives it VERSION, FILES and OUTPUT.

RequestExecutionLevel user
ManifestDPIAware true
SetCompressor /SOLID lzma
Name "Shoal"
OutFile "${OUTPUT}"
InstallDir "$LOCALAPPDATA\Programs\Shoal"

!define UNINSTALL_KEY "Software\Microsoft\Windows\CurrentVersion\Uninstall\Shoal"
!define MUI_ICON "icon.ico"
!define MUI_UNICON "icon.ico"
!define MUI_FINISHPAGE_RUN "$INSTDIR\Shoal.exe"
!include MUI2.nsh
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

Section
    SetOutPath "$INSTDIR"
    File /r "${FILES}\*"
    File "icon.ico"
    WriteUninstaller "$INSTDIR\Uninstall.exe"
    WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayName "Shoal"
    WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayVersion "${VERSION}"
    WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayIcon "$INSTDIR\icon.ico"
    WriteRegStr HKCU "${UNINSTALL_KEY}" UninstallString '"$INSTDIR\Uninstall.exe"'
    ; The folder that the shortcuts start in.
    SetOutPath "$DOCUMENTS"
    CreateShortcut "$SMPROGRAMS\Shoal.lnk" "$INSTDIR\Shoal.exe" "" "$INSTDIR\icon.ico"
    CreateShortcut "$SMPROGRAMS\Shoal terminal.lnk" "$SYSDIR\cmd.exe" '/k set "PATH=$INSTDIR\bin;%PATH%"'
SectionEnd

; Only what was installed goes, in case someone has kept a study in this folder.
Section Uninstall
    Delete "$SMPROGRAMS\Shoal.lnk"
    Delete "$SMPROGRAMS\Shoal terminal.lnk"
    Delete "$INSTDIR\bin\shoal.exe"
    Delete "$INSTDIR\Shoal.exe"
    Delete "$INSTDIR\icon.ico"
    Delete "$INSTDIR\Uninstall.exe"
    RMDir /r "$INSTDIR\licences"
    RMDir "$INSTDIR\bin"
    RMDir "$INSTDIR"
    DeleteRegKey HKCU "${UNINSTALL_KEY}"
SectionEnd
