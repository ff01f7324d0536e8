"""The project files of C#."""

import re
from xml.etree.ElementTree import fromstring

from faultcast.syntax.languages.skipping import SkipReason
from faultcast.syntax.manifests.package import BuildTool, ManifestFiles, Package, text_of


def _package(path: str, files: ManifestFiles) -> Package:
    text = text_of(files, path)
    project, libraries = fromstring(text), _versions(text)

    def setting(name: str) -> str:
        return project.findtext(f".//{{*}}{name}", "").strip().lower()

    purpose = None
    if setting("IsTestProject") == "true" or "Microsoft.NET.Test.Sdk" in libraries:
        purpose = SkipReason.TEST
    elif "BenchmarkDotNet" in libraries and setting("OutputType") == "exe":
        purpose = SkipReason.BENCHMARK
    is_packed = setting("IsPackable") == "true" or bool(setting("PackageId"))
    references = project.iterfind(".//{*}ProjectReference")
    return Package(
        names=frozenset({_file_name(path)}),
        is_published=is_packed,
        is_private=not is_packed and (setting("IsPackable") == "false" or bool(purpose)),
        is_application="exe" in setting("OutputType") or ".Sdk." in project.get("Sdk", ""),
        purpose=purpose,
        needs=frozenset(_file_name(reference.get("Include", "")) for reference in references),
    )


def _file_name(path: str) -> str:
    return re.split(r"[/\\]", path)[-1].lower()


def _versions(text: str) -> dict[str, str]:
    return {
        item.get("Include") or item.get("Update", ""): item.get("Version")
        or item.findtext("{*}Version", "")
        for item in fromstring(text).iter()
        if item.tag.endswith(("PackageReference", "PackageVersion"))
    }


TOOL = BuildTool(_versions, _package)
CATALOGUE = BuildTool(_versions)
