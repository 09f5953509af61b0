# Copy this file to ~/.steward/workflows/, then try: steward run --graph digest report.pdf
description: Save a short digest of a document as Markdown.
inputs:
  file: The document to read
  out: { description: Where to save the digest, default: digest.md }
steps:
  - id: read
    tool: read_file
    args: { path: "{{inputs.file}}" }
  - id: digest
    prompt: |
      Sum up this document, in its own language.
      {{steps.read}}
    fields:
      title: A title of a few words
      summary: Three sentences
  - id: save
    tool: write_file
    args:
      path: "{{inputs.out}}"
      content: |
        # {{steps.digest.title}}

        {{steps.digest.summary}}

        From {{inputs.file}}, {{today}}.
output: "{{steps.digest.summary}} (saved in {{inputs.out}})"
