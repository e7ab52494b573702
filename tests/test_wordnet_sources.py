import bz2
import gzip
import lzma
import os
import shutil
import subprocess
import tempfile
import time
import zipfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sensownik import SensownikError, Wordnet, describe
from sensownik.progress import silent
from sensownik.wordnet import mysqldump
from sensownik.wordnet.draft import write_store
from sensownik.wordnet.plwn import parse_notes
from sensownik.wordnet.sources import PACKAGED, read_source


def compiled(path, tmp_path):
    folder = Path(tempfile.mkdtemp(dir=tmp_path))
    write_store(read_source(path, silent), folder, path.name)
    return Wordnet(folder, "mini")


def check_mini(wordnet):
    """What every reader must make of the wordnet in mini.xml."""
    castle, zipper, lone = (describe(wordnet, sense) for sense in wordnet.senses("zamek"))
    assert [each.sense.name for each in (castle, zipper, lone)] == ["zamek-1", "zamek-2", "zamek-10"]
    assert (castle.sense.synset, castle.sense.id, castle.sense.domain, castle.gloss) == (
        "101",
        "1",
        "msc",
        "",
    )
    assert castle.hypernyms == ["budowla", "wytwór sztuczny"]
    assert castle.english == ["castle (a fortified home)"]
    assert castle.relations == {"← fuzzynimia": ["król"]}
    assert zipper.gloss == "zapięcie z ząbków; 'suwak' \\ ekler"
    assert zipper.examples == ("Zamek się zaciął.", "Zapnij zamek [szybko].")
    assert (zipper.register, zipper.url) == ("og.", "https://example.org/zamek")
    assert zipper.relations == {"meronimia: część": ["kurtka"], "← fuzzynimia": ["zapiąć"]}
    members = wordnet.members(wordnet.synset_row(zipper.sense))
    assert [member.name for member in members] == ["zamek błyskawiczny-1", "zamek-2"]
    assert describe(wordnet, wordnet.senses("budowla")[0]).hyponyms == ["zamek"]
    assert [wordnet.senses(lemma)[0].pos for lemma in ("zapiąć", "szybko", "biały")] == ["v", "r", "a"]
    assert wordnet.senses("castle") == wordnet.senses("wytwór sztuczny") == wordnet.senses("sierota") == []
    assert wordnet.arrays["unit.frequency"][castle.sense.row] == 7
    assert list(wordnet.counts.values()) == [12, 12, 1, 7, 1, 1]


def zipped(path, data, member):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("release/readme.txt", "x" * 99_999)
        archive.writestr("release/wordnet-visdisc.xml", "x" * 99_999)
        archive.writestr(f"release/{member}", data)
    return path


@pytest.mark.parametrize("name", ["mini.xml", "mini-dump.sql"])
@pytest.mark.parametrize("wrapping", ["", ".gz", ".bz2", ".xz", ".zip", "windows", "no suffix"])
def test_each_form_of_a_source_gives_the_same_wordnet(name, wrapping, samples, tmp_path):
    data, path = (samples / name).read_bytes(), tmp_path / (name + wrapping * wrapping.startswith("."))
    if wrapping == ".zip":
        zipped(path, data, name)
    elif wrapping == "windows":
        path.write_bytes(b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n"))
    elif wrapping == "no suffix":
        (path := tmp_path / "content").write_bytes(data)
    else:
        path.write_bytes(
            {".gz": gzip, ".bz2": bz2, ".xz": lzma}[wrapping].compress(data) if wrapping else data
        )
    check_mini(compiled(path, tmp_path))


def test_a_store_of_format_version_1_opens(samples, tmp_path):
    shutil.unpack_archive(samples / "store-v1.zip", tmp_path)
    check_mini(Wordnet(tmp_path, "mini"))


@pytest.fixture(scope="module")
def mariadb(samples):
    """The client options of a private server, on a socket file, that holds mini.sql."""
    search = f"{os.environ['PATH']}:/usr/sbin"
    if not (server := shutil.which("mariadbd", path=search)):
        pytest.skip("MariaDB is not installed")
    with tempfile.TemporaryDirectory() as folder:
        own = ["--no-defaults", f"--datadir={folder}/data", *["--user=root"] * (os.geteuid() == 0)]
        setup = ["mariadb-install-db", *own, "--auth-root-authentication-method=normal"]
        subprocess.run(setup, check=True, capture_output=True)
        client = [
            "--no-defaults",
            f"--socket={folder}/socket",
            "--user=root",
            "--default-character-set=utf8mb4",
        ]
        with subprocess.Popen(
            [server, *own, client[1], "--skip-networking"], stderr=subprocess.DEVNULL
        ) as process:
            try:
                script = b"CREATE DATABASE wordnet; USE wordnet;\n" + (samples / "mini.sql").read_bytes()
                for _ in range(300):
                    if not subprocess.run(["mariadb-admin", *client, "ping"], capture_output=True).returncode:
                        break
                    time.sleep(0.1)
                subprocess.run(["mariadb", *client], input=script, check=True)
                yield client
            finally:
                process.terminate()


@pytest.mark.parametrize(
    "options",
    [
        "",
        "--routines --databases",
        "--skip-extended-insert",
        "--complete-insert --hex-blob",
        "--compact",
        "--replace",
    ],
)
def test_a_dump_from_a_real_server(options, mariadb, tmp_path):
    dump = subprocess.run(
        ["mariadb-dump", *mariadb, *options.split(), "wordnet"], check=True, capture_output=True
    )
    check_mini(compiled(zipped(tmp_path / "release.zip", dump.stdout, "wordnet.sql"), tmp_path))


@given(st.lists(st.text("ab'\\;,()\n\"`-/*#ż"), min_size=1, max_size=5), st.booleans())
def test_any_string_survives_a_dump(strings, doubled):
    quoted = (text.replace("\\", "\\\\").replace("'", "''" if doubled else "\\'") for text in strings)
    rows = ",\n".join(f"(1,'{text}')" for text in quoted)
    dump = f"CREATE TABLE `t` (`n` int, `s` text);\n-- it's\nINSERT INTO `t` VALUES {rows};".encode()
    assert [row[0] for _, row in mysqldump.read_rows([dump], "d", {"t": ["s"]})] == strings


def test_a_dump_is_read_across_its_buffers():
    statement = b"INSERT INTO `t` (`s`) VALUES ('" + b"x;" * 5000 + b"');\n-- a; comment's end\n/* a ; */\n"
    dump = statement * 2000
    blocks = (dump[start : start + 65_521] for start in range(0, len(dump), 65_521))
    assert [len(row[0]) for _, row in mysqldump.read_rows(blocks, "d", {"t": ["s"]})] == [10_000] * 2000


def test_an_endless_statement_is_refused(monkeypatch):
    monkeypatch.setattr(mysqldump, "MAX_STATEMENT", 1 << 20)
    with pytest.raises(SensownikError, match="over 1 MB"):
        list(mysqldump.read_rows(iter(lambda: b"x" * 65_536, None), "d", {}))


@pytest.mark.parametrize(
    ("name", "spoil", "message"),
    [
        ("mini.xml", lambda data: data[:2000], r"line \d+: the XML is not well-formed"),
        ("mini.xml", lambda data: data.replace(b'variant="10"', b'variant="x"'), "line 16: <lexical-unit>"),
        ("mini.xml", lambda data: data.replace(b"array-list", b"other"), "no synset in it"),
        ("mini-dump.sql", lambda data: data[: data.index(b"(110,")], r"line \d+: the dump is cut short"),
        ("mini-dump.sql", lambda data: data[: data.rindex(b"UNLOCK TABLES")], "cut short"),
        ("mini-dump.sql", lambda data: data.replace(b"(110,'',0,NULL)", b"(110)"), "a bad row of synset"),
        ("mini-dump.sql", lambda data: data.replace(b"`lemma` var", b"`word` var"), "no column lemma"),
        ("mini-dump.sql", lambda data: data.replace("ó".encode(), b"\xf3"), r"line \d+: .* not utf-8"),
    ],
)
def test_a_bad_source_is_refused_with_its_place(name, spoil, message, samples, tmp_path):
    (tmp_path / name).write_bytes(spoil((samples / name).read_bytes()))
    with pytest.raises(SensownikError, match=f"{name}.*{message}"):
        compiled(tmp_path / name, tmp_path)


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ('pos = "x"', "give it pos"),
        ('pos = "n"\nunits = ["kot"]', "LEMMA-NUMBER"),
        ('pos = "n"\nunits = "kot-1"', "as a list"),
        ('pos = "n"\nunits = ["kot-1", "kot-1"]', "twice"),
        ('pos = "n"\nhypernym = ["ssak"]', "'ssak', which is no synset"),
        ("pos = ", "line 2"),
    ],
)
def test_a_slip_in_a_toml_wordnet_is_explained(table, message, tmp_path):
    (tmp_path / "my.toml").write_text(f"[synsets.kot]\n{table}\n")
    with pytest.raises(SensownikError, match=message):
        compiled(tmp_path / "my.toml", tmp_path)


def test_the_starter_describes_the_thirteen_words(tmp_path):
    wordnet = compiled(PACKAGED["starter"], tmp_path)
    assert "model-written" in wordnet.info["title"]
    words = "agent automat dziób język klasa linia pole policja powód sztuka zamek zbiór zespół"
    for word in words.split():
        descriptions = [describe(wordnet, sense) for sense in wordnet.senses(word, "n")]
        assert len({each.gloss for each in descriptions}) == len(descriptions) >= 3
        assert all(each.gloss and each.examples and each.hypernyms for each in descriptions)


@pytest.mark.parametrize(
    ("comment", "gloss", "examples"),
    [
        ("zwykły opis", "zwykły opis", ()),
        ("NP", "", ()),
        ("##K: pot.\n##D: dwa\nwiersze .\n[##P: ]", "dwa wiersze", ()),
        ("##D: opis. [##Jan Kowalski: Zdanie.] ##A1: {} 0 [Inne.] ##A2: 0", "opis", ("Zdanie.",)),
        ("<##s> ##D: bez końca [##P: Urwane", "bez końca", ("Urwane",)),
    ],
)
def test_comment_markers(comment, gloss, examples):
    assert parse_notes(comment)[:2] == (gloss, examples)
