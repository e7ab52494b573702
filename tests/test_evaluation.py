import json
from functools import partial

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

import sensownik
from sensownik import SensownikError
from sensownik.evaluation import measures

COUNTS = ("instances", "answered", "correct")


def counts(part):
    return tuple(part[name] for name in COUNTS)


@pytest.fixture
def polish(starter_home, tmp_path):
    def evaluate(text, name="gold", **options):
        (tmp_path / name).write_text(text)
        return sensownik.evaluate(tmp_path / name, home=starter_home, **options)

    return evaluate


@pytest.fixture
def english(english_home):
    return partial(sensownik.evaluate, home=english_home)


def ccl(*tokens):
    toks = (
        f"<tok><orth>{text}</orth>"
        + "".join(f'<prop key="{key}">{value}</prop>' for key, value in props.items())
        + "</tok>"
        for text, props in tokens
    )
    return f"<chunkList><chunk><sentence>{''.join(toks)}</sentence></chunk></chunkList>"


def test_all_words(english, samples):
    report = english(samples / "english" / "words.data.xml")
    ours, first = report["methods"].values()
    assert (counts(ours), counts(first)) == ((5, 4, 4), (5, 4, 3))
    assert [first[name] for name in ("precision", "recall", "f1", "coverage")] == pytest.approx(
        [75, 60, 200 / 3, 80]
    )
    assert {pos: counts(part) for pos, part in first["by_pos"].items()} == {"n": (4, 3, 2), "v": (1, 1, 1)}
    assert (first["by_word"][0]["lemma"], counts(first["by_word"][0])) == ("bank", (2, 2, 1))
    assert counts(first["ambiguous"]) == (2, 2, 1)
    assert first["confusions"] == [{"pos": "n", "gold": "bank-2", "answer": "bank-1", "count": 1}]
    assert report["unknown_labels"] == {"instances": 1, "distinct": 1, "commonest": {"loan%1:21:00::": 1}}
    assert report["comparisons"][0]["f1"] == pytest.approx(800 / 9 - 200 / 3)
    assert "Gold label that the wordnet lacks: 1 (20.0%), such as loan%1:21:00::" in str(report)
    assert (
        english(samples / "english" / "words.data.xml", samples / "english" / "words.gold.key.txt") == report
    )


def test_ukb_contexts_and_another_programs_answers(english, samples, tmp_path):
    (tmp_path / "keys").write_text("w1 00000030-n\nw2 river%1:17:00::\nw5 bank%1:14:00::\n")
    (tmp_path / "its.out").write_text(
        "!! ukb\nc1 w1  00000020-n/0.6 00000030-n/0.4 !! bank\nc1 w2  00000050-n !! river"
    )
    report = english(
        samples / "english" / "contexts.txt", keys=tmp_path / "keys", answers=tmp_path / "its.out"
    )
    assert {name: counts(own) for name, own in report["methods"].items()} == {
        "blend": (3, 3, 3),
        "its.out": (3, 2, 1),
        "first": (3, 3, 2),
    }
    assert report["unlabelled"] == 2


def test_lexical_samples(english, tmp_path):
    (tmp_path / "bank.pos").write_text("""<corpus><lexelt item="bank-n">
        <instance id="a"><answer instance="a" senseid="SHORE"/><context>
          <wf pos=\""">"</wf> <wf pos="NNS">rivers</wf> & <s snum=1> <head> <wf pos="VB">banks</wf></head>
        </context></instance></lexelt>
        <lexelt item="bank.n"><instance id="b"><answer senseid="firm"/><answer senseid="U"/>
          <context>Money &amp; the <head>bank</head>.</context></instance>
        <instance id="c"><answer senseid="U"/><context><head>Bank</head></context></instance>""")
    with pytest.raises(SensownikError, match=r"all 2 instances, such as SHORE, firm\. .*--sense-map"):
        english(tmp_path / "bank.pos")
    (tmp_path / "map").write_text("shore\tbank-2\nfirm\tbank%1:14:00::\n")
    report = english(tmp_path / "bank.pos", sense_map=tmp_path / "map")
    assert [counts(own) for own in report["methods"].values()] == [(2, 2, 2), (2, 2, 1)]


def test_senseval_keys_may_lie_beside_the_sample(english, tmp_path):
    sample = (
        '<lexelt item="bank.n"><instance id="b.1"><context>a river <head>bank</head></context></instance>'
    )
    (tmp_path / "test.xml").write_text(sample)
    with pytest.raises(SensownikError, match="Pass --keys"):
        english(tmp_path / "test.xml")
    (tmp_path / "test.key").write_text("bank.n b.1 bank%1:17:01::\n")
    assert counts(english(tmp_path / "test.xml")["methods"]["blend"]) == (1, 1, 1)


def test_the_three_ccl_conventions_and_conllu(polish, tagger):
    synset = tagger.wordnet.senses("zamek")[2].synset
    for label in ({"sense:wsd_zamek_n": synset}, {"sense:wsd_zamek": "zamek-3"}, {"wsd:synset": synset}):
        report = polish(
            ccl(("zamek", label), ("jest", {"sense:wsd_być_v": "AUX"}), ("w", {}), ("kurtce", {}))
        )
        assert [counts(own) for own in report["methods"].values()] == [(1, 1, 1), (1, 1, 0)]
        assert (report["unlabelled"], list(report["methods"]["blend"]["by_pos"])) == (1, ["n"])
    report = polish(
        "1\tzamek\tzamek\tNOUN\t_\t_\t_\t_\t_\tSense=zamek-3\n2\tkurtki\t_\t_\t_\t_\t_\t_\t_\t_\n"
    )
    assert [counts(own) for own in report["methods"].values()] == [(1, 1, 1), (1, 1, 0)]


def test_a_gold_multiword(polish):
    label = {"sense:wsd_zamek_n": "zamek błyskawiczny-1", "mwe_base": "zamek błyskawiczny"}
    assert counts(polish(ccl(("zamek", label), ("błyskawiczny", {})))["methods"]["first"]) == (1, 1, 1)


@settings(max_examples=12)
@given(
    st.integers(2, 3),
    st.sampled_from(["sense:wsd_zamek", "sense:pin"]),
    st.sampled_from(["blend", "w2w", "ppr", "lesk"]),
)
def test_no_label_or_pin_reaches_the_method(starter_home, tmp_path_factory, number, key, method):
    path = tmp_path_factory.mktemp("leak") / "gold.xml"
    label = {"sense:wsd_zamek": f"zamek-{number}", key: f"zamek-{number}"}
    path.write_text(ccl(("król", {}), ("zamek", label), ("zamek", {key: f"zamek-{number}"})))
    ours = sensownik.evaluate(path, home=starter_home, method=method)["methods"][method]
    assert (ours["correct"], ours["confusions"][0]["answer"]) == (0, "zamek-1")


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n\r\n"),
        lambda text: "Moje dane\n\n" + text.replace("sense\tleft", "Sense \tLEFT"),
        lambda text: text.replace(" \t", "\t").replace("\t ", "\t").replace("\n", "\t\n"),
        lambda text: "".join(
            ",".join(f'"{cell}"' for cell in line.split("\t")) + "\n"
            for line in text.replace('"', '""').splitlines()
        ),
    ],
)
def test_a_table_as_users_save_it(saved, polish, samples):
    clean = polish((samples / "gold.tsv").read_text())
    assert [counts(own) for own in clean["methods"].values()] == [(4, 4, 3), (4, 4, 1)]
    assert clean["methods"]["blend"]["sense_recall"] == pytest.approx(250 / 3)
    assert polish(saved((samples / "gold.tsv").read_text())) == clean


def test_own_lemmas_and_labels_that_do_not_fit(polish):
    table = (
        "lemma\tsense\tleft\tword\tright\nzamek\tzamek-1\tTo \tzammek\t.\nzamek\tkurtka-1\tTo \tzamek\t.\n"
    )
    told, untold = (polish(table, own_lemmas=each) for each in (False, True))
    assert [counts(each["methods"]["first"]) for each in (told, untold)] == [(2, 2, 1), (2, 1, 0)]
    unnamed = polish("sense\tleft\tword\tright\nzamek-1\tW \tzamku\t.")
    assert (unnamed["misfit_labels"]["instances"], unnamed["methods"]["first"]["by_word"][0]["lemma"]) == (
        0,
        "zamek",
    )
    assert told["misfit_labels"]["commonest"] == {"kurtka-1 on zamek": 1}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Ala ma kota.", "no gold format"),
        ("", "no gold format"),
        (ccl(("kot", {})), "no gold label"),
        ("left\tword\tright\na\tb\tc", "line 1: the columns must include"),
        ("sense\tleft\tword\tright\nx-1\ta\tb\tc\td", "line 2: there are 5 cells under 4"),
        ('<lexelt item="a">\n<instance id="1"><context>a', "line 2: the instance has no <context>"),
    ],
)
def test_bad_gold(text, message, polish):
    with pytest.raises(SensownikError, match=message):
        polish(text)


def test_the_command(run, starter_home, samples, tmp_path):
    (tmp_path / "units.toml").write_text('nodes = "units"')
    command = (
        "eval",
        samples / "gold.tsv",
        "--method",
        "static,lesk",
        "--method",
        "first",
        "--compare",
        "units.toml",
    )
    report = json.loads(run(*command, "--json", home=starter_home).stdout)
    assert (list(report["methods"]), len(report["comparisons"])) == (
        ["static", "lesk", "units.toml", "first"],
        6,
    )
    assert "zamek  n    first" in run(*command, home=starter_home).stdout
    assert run("eval", "none.tsv", home=starter_home).returncode == 1


def tallies(right):
    return np.column_stack([np.ones((len(right), 2), int), right])


@settings(max_examples=15)
@given(st.integers(0, 30), st.integers(0, 30))
def test_the_paired_test_is_the_sign_test_on_single_instances(wins, losses):
    a, b = tallies([1] * wins + [0] * losses + [1, 0] * 50), tallies([0] * wins + [1] * losses + [1, 0] * 50)
    found = measures.difference(a, b)
    assert found.p == pytest.approx(
        stats.binomtest(wins, wins + losses).pvalue if wins + losses else 1, abs=0.02
    )
    assert found.interval[0] <= found.f1 == pytest.approx(100 * (wins - losses) / len(a))


def test_intervals_have_the_binomial_width_and_widen_with_clusters():
    single = tallies([1] * 1200 + [0] * 800)
    assert measures.intervals(single)["f1"] == pytest.approx((60 - 2.15, 60 + 2.15), abs=0.15)
    assert measures.intervals(single[::4] * 4)["f1"] == pytest.approx((60 - 4.3, 60 + 4.3), abs=0.3)
