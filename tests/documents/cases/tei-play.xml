<?xml version="1.0" encoding="UTF-8"?>
<TEI xmlns="http://www.tei-c.org/ns/1.0">
<teiHeader><fileDesc><titleStmt><title>Le Phare</title></titleStmt>
<publicationStmt><p>Inédit.</p></publicationStmt>
<sourceDesc><p>Écrit pour les tests.</p></sourceDesc></fileDesc></teiHeader>
<text>
<front>
  <titlePage>
    <docTitle><titlePart type="main">Le Phare</titlePart>
    <titlePart type="sub">Comédie en deux actes</titlePart></docTitle>
    <docImprint>À <pubPlace>Brest</pubPlace>, chez <publisher>la veuve Roux</publisher>,
    <docDate when="1788">1788</docDate>.</docImprint>
  </titlePage>
  <castList>
    <head>Personnages</head>
    <castItem><role xml:id="marin">Le Marin</role>, <roleDesc>gardien du phare</roleDesc>.
    <actor>M. Kervel</actor></castItem>
    <castGroup>
      <castItem><role xml:id="lea">Léa</role></castItem>
      <castItem><role xml:id="anne">Anne</role></castItem>
      <roleDesc>ses filles</roleDesc>
    </castGroup>
  </castList>
  <set><p>La scène est au port.</p></set>
</front>
<body>
  <div type="act" n="1">
    <head>Acte premier</head>
    <div type="scene">
      <head>Scène I<note place="foot">Ajoutée en <date>1790</date>.</note></head>
      <stage type="entrance"><name>Le Marin</name>, <name>Léa</name>.</stage>
      <sp who="#marin">
        <speaker>Le Marin.</speaker>
        <l n="1">Les bateaux <stage>à part</stage> dorment au port,</l>
        <pb n="4"/><fw type="header">LE PHARE</fw>
        <l n="2" part="I">et le marin ferme la porte.</l>
      </sp>
      <sp who="#lea">
        <speaker>Léa,</speaker> <stage>qui regarde <placeName>le port</placeName>.</stage>
        <l n="2" part="F">Déjà ?</l>
      </sp>
    </div>
  </div>
  <div type="act" n="2">
    <div type="scene">
      <head>Scène I</head>
      <sp who="#marin">
        <speaker>Le Marin.</speaker>
        <p>Il va <move who="#marin" type="exit"/>au port, <stage>Il sort.</stage> comme
        <cit><quote>tout marin</quote><bibl>Proverbe</bibl></cit>.</p>
      </sp>
      <sp><speaker>Anne.</speaker><lg><l>La porte</l><l>du port.</l></lg></sp>
    </div>
    <trailer>Fin.</trailer>
  </div>
</body>
</text>
</TEI>
