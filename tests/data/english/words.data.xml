<?xml version="1.0" encoding="UTF-8" ?>
<corpus lang="en" source="words">
<text id="d0"><sentence id="d0.s0">
<wf lemma="the" pos="DET">The</wf>
<instance id="d0.t0" lemma="bank" pos="NOUN">banks</instance>
<wf lemma="of" pos="ADP">of</wf>
<instance id="d0.t1" lemma="river" pos="NOUN">rivers</instance>
</sentence></text>
<text id="d1"><sentence id="d1.s0">
<instance id="d1.t0" lemma="bank" pos="VERB">Bank</instance>
<wf lemma="money" pos="NOUN">money</wf>
<instance id="d1.t1" lemma="bank" pos="NOUN">bank</instance>
<instance id="d1.t2" lemma="loan" pos="NOUN">loan</instance>
</sentence></text>
</corpus>
