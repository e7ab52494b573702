<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE LexicalResource SYSTEM "http://globalwordnet.github.io/schemas/WN-LMF-1.1.dtd">
<LexicalResource xmlns:dc="https://globalwordnet.github.io/schemas/dc/">
  <Lexicon id="mini" label="Mini" language="en-GB" email="" license="" version="2">
    <LexicalEntry id="mini-bank-n">
      <Lemma writtenForm="bank" partOfSpeech="n"/>
      <Sense id="mini-bank__1.14.00.." synset="mini-00000020-n">
        <SenseRelation relType="derivation" target="mini-money-1"/>
        <Count>2</Count>
      </Sense>
      <Sense id="mini-bank-2" synset="mini-00000030-n" dc:identifier="bank%1:17:01::"/>
    </LexicalEntry>
    <LexicalEntry id="mini-money-n">
      <Lemma writtenForm="money" partOfSpeech="n"/>
      <Sense id="mini-money-1" synset="mini-00000040-n"/>
    </LexicalEntry>
    <LexicalEntry id="mini-river-n">
      <Lemma writtenForm="river" partOfSpeech="n"/>
      <Sense id="mini-river-1" synset="mini-00000050-n"/>
    </LexicalEntry>
    <Synset id="mini-00000020-n" ili="i2" partOfSpeech="n" lexfile="noun.group">
      <Definition>a firm that keeps money</Definition>
      <Example>"the bank lent her money"</Example>
    </Synset>
    <Synset id="mini-00000030-n" ili="i3" partOfSpeech="n">
      <SynsetRelation relType="holo_part" target="mini-00000050-n"/>
    </Synset>
    <Synset id="mini-00000040-n" ili="i4" partOfSpeech="n"/>
    <Synset id="mini-00000050-n" ili="in" partOfSpeech="n"/>
  </Lexicon>
</LexicalResource>
