gate:
  forbidden_new_features:
    [sampling/createMessage, roots/list, logging/setLevel, logging, elicitation/create, provider_call]
  forbidden_new_findings: [read-only-reaches-write]
  exceptions_require: [migration_issue, owner, removal_date, replacement, reason]

analysis:
  exclude:
    - { path: legacy/, reason: Retired }
  http:
    read: [/v2/*/quote]
    write: [/close-day]
  libraries:
    - import: desk_mcp
      extends: fastmcp
    - import: ledgerly
      pure: [format_*]
      read: [get_*]
      write: [post_entry]
      destructive: [void*]
      tools:
        - { call: define_tool, name: 0.id, handler: 0.run, hints: 0.hints }
      sampling:
        - { call: ask_model, arguments: [context, messages, tools], runs_tools: true }

plans:
  - id: by-hand
    owner: search-team
    covers: [invoices/search/sampling]
