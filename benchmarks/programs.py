"""Compiling programs against a built library, for the hosts' benchmarks and tests."""

import shutil
import subprocess
import sys
from pathlib import Path

NO_SOURCES = "<configuration><packageSources><clear /></packageSources></configuration>"
PROJECT = """<Project Sdk="Microsoft.NET.Sdk">
  <PropertyGroup>
    <OutputType>Exe</OutputType>
    <TargetFramework>net$(BundledNETCoreAppTargetFrameworkVersion)</TargetFramework>
    <InvariantGlobalization>true</InvariantGlobalization>
    <UseAppHost>false</UseAppHost>
  </PropertyGroup>
  <ItemGroup><ProjectReference Include="../dotnet/PyFluency.csproj" /></ItemGroup>
</Project>
"""


def run(*command: object, stdin: str | None = None, cwd: Path | None = None) -> str:
    words = list(map(str, command))
    done = subprocess.run(words, input=stdin, cwd=cwd, capture_output=True, encoding="utf-8")
    if done.returncode:
        raise RuntimeError(f"{words} gave {done.returncode}:\n{done.stdout[-999:]}{done.stderr}")
    return done.stdout


def c_program(source: Path, library: Path, folder: Path, triple: str | None = None) -> Path:
    """A program linked with the shared library; by Zig if it is for another system."""
    cc = [sys.executable, "-m", "ziglang", "cc", "-s", "-target", triple] if triple else ["cc"]
    flags = [f"-I{library}/include", f"-L{library}/lib", f"-Wl,-rpath,{library}/lib"]
    program = folder / source.stem
    if "windows" in (triple or ""):
        program, flags = program.with_suffix(".exe"), flags[:2]
        shutil.copy(library / "lib/pyfluency.dll", folder)
    run(
        *cc,
        "-O2",
        "-Wall",
        "-Werror",
        source,
        *flags,
        "-lpyfluency",
        "-lm",
        "-o",
        program,
    )
    return program


def java_command(sources: list[Path], library: Path, folder: Path) -> list[str]:
    """Build the JNI library and the classes. The command lacks only the name of a class."""
    run("cmake", "-S", library / "java", "-B", folder, "-DCMAKE_BUILD_TYPE=Release")
    run("cmake", "--build", folder)
    binding = library.glob("java/org/pyfluency/*.java")
    run("javac", "--release", "8", "-Xlint:all,-options", "-Werror", "-d", folder, *binding)
    run("javac", "-cp", folder, "-d", folder, *sources)
    return ["java", f"-Djava.library.path={folder}", "-cp", str(folder)]


def r_command(library: Path, folder: Path) -> list[str]:
    """Install the R package. The command lacks only a script."""
    shutil.copytree(library / "r/pyfluency", folder / "source")
    run("R", "CMD", "INSTALL", f"--library={folder}", folder / "source")
    return ["env", f"R_LIBS={folder}", "Rscript", "--vanilla"]


def dotnet_command(source: Path, library: Path, folder: Path) -> list[str]:
    """Build a program of one file that refers to the binding's project, with no package source."""
    for name in ("dotnet", "lib"):
        shutil.copytree(library / name, folder / name)
    (folder / "nuget.config").write_text(NO_SOURCES)
    (folder / "app").mkdir()
    shutil.copy(source, folder / "app")
    (folder / "app/app.csproj").write_text(PROJECT)
    dotnet = ["env", "DOTNET_CLI_TELEMETRY_OPTOUT=1", "DOTNET_NOLOGO=1", "dotnet"]
    options = ["-c", "Release", "-warnaserror", "--disable-build-servers", "-o", folder / "out"]
    run(*dotnet, "build", folder / "app", *options)
    return [*dotnet, str(folder / "out/app.dll")]
