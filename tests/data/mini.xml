<?xml version="1.0" encoding="UTF-8"?>
<!-- A made-up wordnet in plWordNet's layout, with that format's quirks. mini.sql holds the same. -->
<array-list owner="" date="2020-01-02 10.00.00" version="test">
  <lexical-unit id="2" name="zamek" pos="rzeczownik" tagcount="0" domain="wytw" variant="2" desc="NP. ##K: og. ##D: zapięcie z ząbków; 'suwak' \ ekler.&#10;[##P: Zamek się zaciął.] [##W: Zapnij zamek [szybko].] {##L: https://example.org/zamek} &lt;##DD&gt; ##A1: {radość} + s [Lubię zamki.]"/>
  <lexical-unit id="1" name="zamek" pos="rzeczownik" tagcount="7" domain="msc" variant="1" desc="brak danych"/>
  <lexical-unit id="3" name="zamek błyskawiczny" pos="rzeczownik" tagcount="0" domain="wytw" variant="1" desc="##K:  ##D: . [##P: ] {##L: }"/>
  <lexical-unit id="4" name="kurtka" pos="rzeczownik" tagcount="0" domain="wytw" variant="1" desc=""/>
  <lexical-unit id="5" name="budowla" pos="rzeczownik" tagcount="0" domain="msc" variant="1" desc=""/>
  <lexical-unit id="6" name="król" pos="rzeczownik" tagcount="0" domain="os" variant="1" desc=""/>
  <lexical-unit id="7" name="castle" pos="rzeczownik pwn" tagcount="0" domain="msc" variant="1" desc=""/>
  <lexical-unit id="8" name="wytwór sztuczny" pos="rzeczownik" tagcount="0" domain="bhp" variant="1" desc=""/>
  <lexical-unit id="9" name="zapiąć" pos="czasownik" tagcount="0" domain="dtk" variant="1" desc=""/>
  <lexical-unit id="10" name="szybko" pos="przysłówek" tagcount="0" domain="jak" variant="1" desc=""/>
  <lexical-unit id="11" name="biały" pos="przymiotnik" tagcount="0" domain="jak" variant="1" desc=""/>
  <lexical-unit id="12" name="sierota" pos="rzeczownik" tagcount="0" domain="os" variant="1" desc=""/>
  <lexical-unit id="13" name="zamek" pos="rzeczownik" tagcount="0" domain="zdarz" variant="10" desc=""/>
  <synset id="101" definition="" desc="" abstract="false"><unit-id>1</unit-id></synset>
  <synset id="102" definition="brak danych" desc="" abstract="false"><unit-id>3</unit-id><unit-id>2</unit-id></synset>
  <synset id="103" definition="" desc="" abstract="false"><unit-id>4</unit-id><unit-id>999</unit-id></synset>
  <synset id="104" definition="" desc="" abstract="false"><unit-id>5</unit-id></synset>
  <synset id="105" definition="" desc="" abstract="false"><unit-id>6</unit-id></synset>
  <synset id="106" definition="a fortified home  " desc="" abstract="false"><unit-id>7</unit-id></synset>
  <synset id="107" definition="" desc="" abstract="true"><unit-id>8</unit-id></synset>
  <synset id="108" definition="" desc="" abstract="false"><unit-id>9</unit-id></synset>
  <synset id="109" definition="" desc="" abstract="false"><unit-id>10</unit-id></synset>
  <synset id="110" definition="" desc="" abstract="false"><unit-id>11</unit-id></synset>
  <synset id="111" definition="" desc="" abstract="false"/>
  <synset id="112" definition="" desc="" abstract="false"><unit-id>13</unit-id></synset>
  <relationtypes id="10" name="hiponimia" shortcut="hipo" reverse="11"/>
  <relationtypes id="11" name="hiperonimia" shortcut="hiper" reverse="10"/>
  <relationtypes id="14" name="meronimia" shortcut=""/>
  <relationtypes id="19" name="fuzzynimia" shortcut="fuzz"/>
  <relationtypes id="20" name="część" shortcut="mero:cz" parent="14"/>
  <relationtypes id="208" name="Syn_plWN-PWN" shortcut="syn_pa"/>
  <lexicalrelations parent="9" child="2" relation="19" valid="true"/>
  <lexicalrelations parent="6" child="1" relation="19" valid="true"/>
  <synsetrelations parent="101" child="104" relation="10" valid="true"/>
  <synsetrelations parent="104" child="101" relation="11" valid="true"/>
  <synsetrelations parent="104" child="107" relation="10" valid="true"/>
  <synsetrelations parent="102" child="103" relation="20" valid="true"/>
  <synsetrelations parent="101" child="106" relation="208" valid="true"/>
  <synsetrelations parent="101" child="103" relation="20" valid="false"/>
  <synsetrelations parent="101" child="888" relation="10" valid="true"/>
</array-list>
