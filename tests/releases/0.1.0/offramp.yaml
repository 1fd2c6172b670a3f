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
  - id: analyze_invoice-hflvmf
    owner: payments-team
    assignee: ledger-team
    remove_by: "2099-03-31"
    trigger: before FastMCP 4
    ticket: https://tracker.example.com/PAY-7
    replacement: host_owned
    replacement_name: host_owned_digest
    temporary_mode: mrtr_compat
    temporary_name: mrtr_compat_for_desktop
    reason: It writes
    note: 請求書
    open_questions: Who pays?
    tasks:
      - Tell finance
    ticked:
      - input_required
    done: true
    decided_by: platform-lead
    decided_at: "2027-01-02T15:50:29Z"
    covers:
      - what: sampling
        server: invoices
        origin: analyze_invoice
        file: assistant.py
        function: investigate
        server_file: server.py
        fingerprint: 601540e4b406879d
        route: 039fcbaeeeb62055
        findings:
          - read-only-reaches-write/archive_invoice
          - nested-executor-unknown/lookup_vendor
          - untrusted-prompt-beside-write
          - blocks-upgrade
        writes:
          - SQL UPDATE
  - id: draft-vcdtsx
    owner: platform-team
    remove_by: "2099-03-31"
    replacement: tool_argument
    decided_by: platform-lead
    decided_at: "2027-01-02T15:50:32Z"
    covers:
      - what: sampling
        server: invoices
        origin: draft
        file: drafts.py
        function: outline
        server_file: server.py
        fingerprint: afcde2d62a8c4c5d
        findings:
          - blocks-upgrade
          - no-review-before-send
          - capability-not-checked
  - id: twice-kxvlnh
    owner: platform-team
    decided_by: platform-lead
    decided_at: "2027-01-02T15:50:29Z"
    covers:
      - what: sampling
        server: invoices
        origin: twice
        file: drafts.py
        function: twice
        server_file: server.py
        fingerprint: a5cdd6ea81d6cc74
        occurrence:
          - 1
          - 2
        findings:
          - blocks-upgrade
          - capability-not-checked
  - id: twice-vkjtdl
    owner: platform-team
    decided_by: platform-lead
    decided_at: "2027-01-02T15:50:29Z"
    covers:
      - what: sampling
        server: invoices
        origin: twice
        file: drafts.py
        function: twice
        server_file: server.py
        fingerprint: a5cdd6ea81d6cc74
        occurrence:
          - 2
          - 2
        findings:
          - blocks-upgrade
          - capability-not-checked

acceptances:
  - rule: read-only-reaches-write
    way: archive_invoice
    until: "2099-03-31"
    why: Agreed in the platform review
    link: https://tracker.example.com/PAY-7
    stated_by: platform-lead
    stated_at: "2027-01-02T15:50:29Z"
    made_on: xwsvgg
    about:
      what: sampling
      server: invoices
      origin: analyze_invoice
      file: assistant.py
      function: investigate
      server_file: server.py
      fingerprint: 601540e4b406879d
      route: 039fcbaeeeb62055

corrections:
  - claim:
      kind: control
      control: refusal_preserved
      state: not_applicable
    why: Agreed in the platform review
    link: https://tracker.example.com/PAY-7
    stated_by: platform-lead
    stated_at: "2027-01-02T15:50:31Z"
    made_on: xwsvgg
    about:
      what: sampling
      server: invoices
      origin: analyze_invoice
      file: assistant.py
      function: investigate
      server_file: server.py
      fingerprint: 601540e4b406879d
      route: 039fcbaeeeb62055
  - claim:
      kind: control
      control: audit_event
      state: not_applicable
    why: Agreed in the platform review
    link: https://tracker.example.com/PAY-7
    stated_by: platform-lead
    stated_at: "2027-01-02T15:50:30Z"
    made_on: xwsvgg
    about:
      what: sampling
      server: invoices
      origin: analyze_invoice
      file: assistant.py
      function: investigate
      server_file: server.py
      fingerprint: 601540e4b406879d
      route: 039fcbaeeeb62055
  - claim:
      kind: effect
      of:
        nested_tool: send_reminder
      effect: read
    why: Agreed in the platform review
    link: https://tracker.example.com/PAY-7
    stated_by: platform-lead
    stated_at: "2027-01-02T15:50:30Z"
    made_on: xwsvgg
    about:
      what: sampling
      server: invoices
      origin: analyze_invoice
      file: assistant.py
      function: investigate
      server_file: server.py
      fingerprint: 601540e4b406879d
      route: 039fcbaeeeb62055
  - claim:
      kind: effect
      of:
        nested_tool: archive_invoice
        executor: SQL UPDATE in run_tool
      effect: destructive
    why: Agreed in the platform review
    link: https://tracker.example.com/PAY-7
    stated_by: platform-lead
    stated_at: "2027-01-02T15:50:30Z"
    made_on: xwsvgg
    about:
      what: sampling
      server: invoices
      origin: analyze_invoice
      file: assistant.py
      function: investigate
      server_file: server.py
      fingerprint: 601540e4b406879d
      route: 039fcbaeeeb62055
  - claim:
      kind: answer
      question: outside_content
      reply: "no"
    why: Agreed in the platform review
    link: https://tracker.example.com/PAY-7
    stated_by: platform-lead
    stated_at: "2027-01-02T15:50:31Z"
    made_on: xwsvgg
    about:
      what: sampling
      server: invoices
      origin: analyze_invoice
      file: assistant.py
      function: investigate
      server_file: server.py
      fingerprint: 601540e4b406879d
      route: 039fcbaeeeb62055
  - claim:
      kind: control
      control: state_protected
      state: not_applicable
    why: Agreed in the platform review
    link: https://tracker.example.com/PAY-7
    stated_by: platform-lead
    stated_at: "2027-01-02T15:50:31Z"
    made_on: xwsvgg
    about:
      what: sampling
      server: invoices
      origin: analyze_invoice
      file: assistant.py
      function: investigate
      server_file: server.py
      fingerprint: 601540e4b406879d
      route: 039fcbaeeeb62055
  - claim:
      kind: control
      control: way_to_stop
      state: not_applicable
    why: Agreed in the platform review
    link: https://tracker.example.com/PAY-7
    stated_by: platform-lead
    stated_at: "2027-01-02T15:50:31Z"
    made_on: xwsvgg
    about:
      what: sampling
      server: invoices
      origin: analyze_invoice
      file: assistant.py
      function: investigate
      server_file: server.py
      fingerprint: 601540e4b406879d
      route: 039fcbaeeeb62055
  - claim:
      kind: control
      control: capability_checked
      state: not_applicable
    why: Agreed in the platform review
    link: https://tracker.example.com/PAY-7
    stated_by: platform-lead
    stated_at: "2027-01-02T15:50:30Z"
    made_on: xwsvgg
    about:
      what: sampling
      server: invoices
      origin: analyze_invoice
      file: assistant.py
      function: investigate
      server_file: server.py
      fingerprint: 601540e4b406879d
      route: 039fcbaeeeb62055
  - claim:
      kind: control
      control: review_before_send
      state: not_applicable
    why: Agreed in the platform review
    link: https://tracker.example.com/PAY-7
    stated_by: platform-lead
    stated_at: "2027-01-02T15:50:31Z"
    made_on: xwsvgg
    about:
      what: sampling
      server: invoices
      origin: analyze_invoice
      file: assistant.py
      function: investigate
      server_file: server.py
      fingerprint: 601540e4b406879d
      route: 039fcbaeeeb62055
  - claim:
      kind: control
      control: definitions_shown
      state: not_applicable
    why: Agreed in the platform review
    link: https://tracker.example.com/PAY-7
    stated_by: platform-lead
    stated_at: "2027-01-02T15:50:30Z"
    made_on: xwsvgg
    about:
      what: sampling
      server: invoices
      origin: analyze_invoice
      file: assistant.py
      function: investigate
      server_file: server.py
      fingerprint: 601540e4b406879d
      route: 039fcbaeeeb62055
  - claim:
      kind: control
      control: context_explicit
      state: not_applicable
    why: Agreed in the platform review
    link: https://tracker.example.com/PAY-7
    stated_by: platform-lead
    stated_at: "2027-01-02T15:50:30Z"
    made_on: xwsvgg
    about:
      what: sampling
      server: invoices
      origin: analyze_invoice
      file: assistant.py
      function: investigate
      server_file: server.py
      fingerprint: 601540e4b406879d
      route: 039fcbaeeeb62055
  - claim:
      kind: answer
      question: responsibility
      reply: host
    why: Agreed in the platform review
    link: https://tracker.example.com/PAY-7
    stated_by: platform-lead
    stated_at: "2027-01-02T15:50:29Z"
    made_on: xwsvgg
    about:
      what: sampling
      server: invoices
      origin: analyze_invoice
      file: assistant.py
      function: investigate
      server_file: server.py
      fingerprint: 601540e4b406879d
      route: 039fcbaeeeb62055
  - claim:
      kind: read_only
    why: Agreed in the platform review
    link: https://tracker.example.com/PAY-7
    stated_by: platform-lead
    stated_at: "2027-01-02T15:50:30Z"
    made_on: wcbqvt
    about:
      what: origin
      server: invoices
      origin: get_invoice
      file: server.py
  - claim:
      kind: control
      control: work_bounded
      state: not_applicable
    why: Agreed in the platform review
    link: https://tracker.example.com/PAY-7
    stated_by: platform-lead
    stated_at: "2027-01-02T15:50:31Z"
    made_on: xwsvgg
    about:
      what: sampling
      server: invoices
      origin: analyze_invoice
      file: assistant.py
      function: investigate
      server_file: server.py
      fingerprint: 601540e4b406879d
      route: 039fcbaeeeb62055
  - claim:
      kind: edge
      to:
        nested_tool: send_reminder
      exists: true
    why: Agreed in the platform review
    link: https://tracker.example.com/PAY-7
    stated_by: platform-lead
    stated_at: "2027-01-02T15:50:29Z"
    made_on: xwsvgg
    about:
      what: sampling
      server: invoices
      origin: analyze_invoice
      file: assistant.py
      function: investigate
      server_file: server.py
      fingerprint: 601540e4b406879d
      route: 039fcbaeeeb62055
  - claim:
      kind: control
      control: executor_restricted
      state: not_applicable
    why: Agreed in the platform review
    link: https://tracker.example.com/PAY-7
    stated_by: platform-lead
    stated_at: "2027-01-02T15:50:31Z"
    made_on: xwsvgg
    about:
      what: sampling
      server: invoices
      origin: analyze_invoice
      file: assistant.py
      function: investigate
      server_file: server.py
      fingerprint: 601540e4b406879d
      route: 039fcbaeeeb62055
  - claim:
      kind: answer
      question: leads_to_write
      reply: "no"
    why: Agreed in the platform review
    link: https://tracker.example.com/PAY-7
    stated_by: platform-lead
    stated_at: "2027-01-02T15:50:31Z"
    made_on: xwsvgg
    about:
      what: sampling
      server: invoices
      origin: analyze_invoice
      file: assistant.py
      function: investigate
      server_file: server.py
      fingerprint: 601540e4b406879d
      route: 039fcbaeeeb62055
  - claim:
      kind: control
      control: review_before_return
      state: not_applicable
    why: Agreed in the platform review
    link: https://tracker.example.com/PAY-7
    stated_by: platform-lead
    stated_at: "2027-01-02T15:50:31Z"
    made_on: xwsvgg
    about:
      what: sampling
      server: invoices
      origin: analyze_invoice
      file: assistant.py
      function: investigate
      server_file: server.py
      fingerprint: 601540e4b406879d
      route: 039fcbaeeeb62055
  - claim:
      kind: answer
      question: auditable
      reply: "no"
    why: Agreed in the platform review
    link: https://tracker.example.com/PAY-7
    stated_by: platform-lead
    stated_at: "2027-01-02T15:50:31Z"
    made_on: xwsvgg
    about:
      what: sampling
      server: invoices
      origin: analyze_invoice
      file: assistant.py
      function: investigate
      server_file: server.py
      fingerprint: 601540e4b406879d
      route: 039fcbaeeeb62055
  - claim:
      kind: control
      control: spending_limit
      state: not_applicable
    why: Agreed in the platform review
    link: https://tracker.example.com/PAY-7
    stated_by: platform-lead
    stated_at: "2027-01-02T15:50:31Z"
    made_on: xwsvgg
    about:
      what: sampling
      server: invoices
      origin: analyze_invoice
      file: assistant.py
      function: investigate
      server_file: server.py
      fingerprint: 601540e4b406879d
      route: 039fcbaeeeb62055
