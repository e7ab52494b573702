"""Gold corpora, and the measures of a method's answers on them."""

from sensownik.evaluation.gold import Gold, Instance
from sensownik.evaluation.inputs import read_answers, read_gold
from sensownik.evaluation.report import Key, Report, make_report

__all__ = ["Gold", "Instance", "Key", "Report", "make_report", "read_answers", "read_gold"]
