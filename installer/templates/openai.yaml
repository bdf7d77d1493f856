# {{ generated }}
# Codex waits only a second for a server, unless the skill that was typed depends on it.
dependencies:
  tools:
    - type: mcp
      value: surefoot
{% if command.explicit_only %}
policy:
  allow_implicit_invocation: false
{% endif %}
