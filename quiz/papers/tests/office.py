"""Has the real LibreOffice open files and save them again."""

import os
import shutil
import subprocess

import pytest

FILTERS = {
    "docx": "MS Word 2007 XML",
    "doc": "MS Word 97",
    "xlsx": "Calc MS Excel 2007 XML",
    "xls": "MS Excel 97",
    "pdf": "writer_pdf_Export",
}
SAVE = """
Sub Save(source, target, filter)
    Dim options(0) As New com.sun.star.beans.PropertyValue
    options(0).Name = "Hidden" : options(0).Value = True
    document = StarDesktop.loadComponentFromURL(source, "_blank", 0, options())
    options(0).Name = "FilterName" : options(0).Value = filter
    document.storeToURL(target, options())
    document.close(True)
End Sub
"""
LIBRARY = 'xmlns:library="http://openoffice.org/2000/library"'


def saved_again(folder, jobs):
    """`jobs` has a file's bytes by the name to save it under. A macro does them all in one start."""
    if not shutil.which("soffice") and not os.environ.get("CI"):
        pytest.skip("install LibreOffice to run the tests that use it")
    calls = []
    for name, data in jobs.items():
        (folder / f"{name}.in").write_bytes(data)
        address = (folder / name).as_uri()
        calls.append(f'Save("{address}.in", "{address}", "{FILTERS[name.split(".")[1]]}")')
    main = "\n".join(["Sub Main", *calls, "StarDesktop.terminate()", "End Sub"])
    profile = {
        "registrymodifications.xcu": '<oor:items xmlns:oor="http://openoffice.org/2001/registry">'
        '<item oor:path="/org.openoffice.Setup/Office"><prop oor:name="ooSetupInstCompleted">'
        "<value>true</value></prop></item></oor:items>",
        "basic/script.xlc": f"<library:libraries {LIBRARY}>"
        '<library:library library:name="Standard" library:link="false"/></library:libraries>',
        "basic/Standard/script.xlb": f'<library:library {LIBRARY} library:name="Standard">'
        '<library:element library:name="Tests"/></library:library>',
        "basic/Standard/Tests.xba": '<script:module xmlns:script="http://openoffice.org/2000/script" '
        f'script:name="Tests" script:language="StarBasic">{SAVE}{main}</script:module>',
    }
    for name, content in profile.items():
        path = folder / "profile" / "user" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content)
    command = ["soffice", f"-env:UserInstallation={(folder / 'profile').as_uri()}", "--headless"]
    subprocess.run([*command, "macro:///Standard.Tests.Main"], check=True, capture_output=True, timeout=180)
    return {name: (folder / name).read_bytes() for name in jobs}
