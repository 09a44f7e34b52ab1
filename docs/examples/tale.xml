<?xml version="1.0" encoding="UTF-8"?>
<TEI xmlns="http://www.tei-c.org/ns/1.0">
  <teiHeader>
    <fileDesc>
      <titleStmt><title>Le gardien du phare</title></titleStmt>
      <publicationStmt><p>Exemple du manuel.</p></publicationStmt>
      <sourceDesc><p>Texte inventé.</p></sourceDesc>
    </fileDesc>
  </teiHeader>
  <text>
    <body>
      <p>Le gardien dormit mal. Il aperçut une <hi>voile</hi> et courut au port.</p>
      <p>Les marins dormaient, et le chien dort encore.</p>
    </body>
  </text>
</TEI>
