import pytest

from mining import InputError
from mining.cli.hosting import Hosting


def test_only_the_folders_own_files_are_offered(tmp_path):
    folder, secret = tmp_path / "tills", tmp_path / "secret.csv"
    (folder / "deeper").mkdir(parents=True)
    for path in [secret, folder / "june.csv", folder / ".env", folder / "deeper" / "july.csv"]:
        path.write_text("a,b\n")
    (folder / "latest.csv").symlink_to("june.csv")
    (folder / "outside.csv").symlink_to(secret)
    (folder / "hidden.csv").symlink_to(".env")
    (folder / "broken.csv").symlink_to("gone.csv")
    (folder / "up").symlink_to(tmp_path)

    june = folder.resolve() / "june.csv"
    assert Hosting(data_dir=folder).files() == {"june.csv": june, "latest.csv": june}


@pytest.mark.parametrize(
    ("email", "admitted"),
    [
        ("analyst@shop.example", True),
        ("Analyst@SHOP.example", True),
        ("guest@other.example", True),
        ("buyer@chain.example", True),
        ("stranger@other.example", False),
        ("analyst@notshop.example", False),
        ("analyst@shop.example.other.example", False),
        ("shop.example", False),
        ("nobody@", False),
        ("", False),
    ],
)
def test_the_allow_list_takes_exact_emails_and_domains(email, admitted):
    assert Hosting(allow="shop.example, guest@other.example,@chain.example,").admits(email) is admitted


@pytest.mark.parametrize("hosts", [["0.0.0.0"], ["127.0.0.1", "tools.shop.example"], ["127.0.0.1", "*"]])
def test_a_folder_is_not_offered_beyond_loopback_by_accident(tmp_path, hosts):
    with pytest.raises(InputError, match="--without-sign-in"):
        Hosting(data_dir=tmp_path).check(hosts, signs_in=False)
    Hosting(data_dir=tmp_path, without_sign_in=True).check(hosts, signs_in=False)
    Hosting(data_dir=tmp_path, allow="shop.example").check(hosts, signs_in=True)
    Hosting(data_dir=tmp_path).check(["localhost", "127.0.0.1", "::1"], signs_in=False)


def test_sign_in_and_the_allow_list_need_each_other():
    with pytest.raises(InputError, match="nobody is allowed"):
        Hosting().check(["127.0.0.1"], signs_in=True)
    with pytest.raises(InputError, match="needs sign-in"):
        Hosting(allow="shop.example").check(["127.0.0.1"], signs_in=False)


def test_settings_come_from_the_environment(monkeypatch):
    monkeypatch.setenv("BASKETLENS_MEMORY_MB", "512")
    assert Hosting.from_environment().memory_mb == 512
    monkeypatch.setenv("BASKETLENS_MEMORY_MB", "plenty")
    with pytest.raises(InputError, match="memory_mb"):
        Hosting.from_environment()


def test_databases_are_not_offered_beyond_loopback_without_sign_in():
    Hosting().check(["127.0.0.1"], False, has_databases=True)
    with pytest.raises(InputError, match="anyone who can connect"):
        Hosting().check(["0.0.0.0"], False, has_databases=True)
