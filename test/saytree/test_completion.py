import shutil
import subprocess

import pytest

from saytree.cli import main


@pytest.fixture
def script(capsys):
    def of(shell):
        with pytest.raises(SystemExit, match="0"):
            main(["--completion", shell])
        return capsys.readouterr().out

    return of


@pytest.mark.parametrize(
    ("line", "offers"),
    [
        ("re", ["resume"]),
        ("ros s", ["say", "send", "smoke", "stop"]),
        ("check --st", ["--stub-unknown"]),
        ("ros up --nodes e", ["executor"]),
        ("run --fault m", ["miss", "moved"]),
        ("run --robot h", ["hall", "home.yaml", "husky"]),
        ("check ho", ["home.yaml"]),
        ("log h", ["hall"]),
    ],
)
def test_bash_completes(script, tmp_path, line, offers):
    (tmp_path / "hall").mkdir()
    (tmp_path / "home.yaml").touch()
    tab = f'COMP_WORDS=(saytree {line}); COMP_CWORD={len(line.split())}; _shtab_saytree; echo "${{COMPREPLY[@]}}"'
    offered = subprocess.check_output(["bash"], input=f"{script('bash')}\n{tab}", cwd=tmp_path, text=True)
    assert sorted(offered.split()) == offers


@pytest.mark.skipif(not shutil.which("zsh"), reason="needs zsh")
def test_zsh_registers_the_script(script):
    session = (
        'autoload -U compinit; compinit -uD; eval "$(cat)"; for hook in $precmd_functions; $hook; echo $_comps[saytree]'
    )
    assert subprocess.check_output(["zsh", "-fc", session], input=script("zsh"), text=True) == "_shtab_saytree\n"
