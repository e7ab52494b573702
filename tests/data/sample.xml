<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE chunkList SYSTEM "ccl.dtd">
<chunkList xmlns:xlink="http://www.w3.org/1999/xlink">
 <chunk id="c1" type="p" xlink:href="text.xml#1">
  <prop key="genre">test</prop>
  <sentence id="first">
   <tok>
    <orth>Zamek</orth>
    <lex><base>Zamek</base><ctag>subst:sg:nom:m3</ctag></lex>
    <lex disamb="1"><base>zamek</base><ctag>subst:sg:nom:m3</ctag></lex>
    <ann chan="chunk_np" head="1">1</ann>
    <prop key="sense:wsd_zamek">zamek-1</prop>
    <prop key="sense:ukb:syns_id">stale</prop>
   </tok>
   <tok>
    <orth>w</orth>
    <lex disamb="1"><base>w</base><ctag>prep:loc:nwok</ctag></lex>
   </tok>
   <tok>
    <orth>kurtce</orth>
   </tok>
   <ns/>
   <tok>
    <orth>.</orth>
    <lex disamb="1"><base>.</base><ctag>interp</ctag></lex>
   </tok>
  </sentence>
  <!-- a remark -->
  <sentence id="second">
   <tok>
    <orth>Ala</orth>
    <lex disamb="1"><base>Ala</base><ctag>subst:sg:nom:f</ctag></lex>
   </tok>
   <tok>
    <orth>ma</orth>
    <lex><base>mój</base><ctag>adj:sg:nom:f:pos</ctag></lex>
    <lex><base>mieć</base><ctag>fin:sg:ter:imperf</ctag></lex>
   </tok>
   <tok>
    <orth>kota</orth>
    <lex disamb="1"><base>kota</base><ctag>subst:sg:nom:f</ctag></lex>
    <lex disamb="1"><base>kot</base><ctag>subst:sg:acc:m2</ctag></lex>
   </tok>
  </sentence>
 </chunk>
 <chunk id="empty"/>
 <relations>
  <rel name="ref"><from sent="first" chan="chunk_np">1</from><to sent="first" chan="chunk_np">1</to></rel>
 </relations>
</chunkList>
