"""Documents whose prose stands in markup: XML, HTML and Markdown."""
