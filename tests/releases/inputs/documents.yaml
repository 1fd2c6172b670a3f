mcp_sampling_inventory:
  server: travel-desk
  vendor: travel-supplier
  protocol_versions:
    observed: ["2025-11-25"]
  sampling_calls:
    - key: trip_digest
      origin: digest
      origin_method: tools/call
      read_only: true
      prompt_source: booking_emails
      include_context: allServers
      tools_enabled: true
      nested_tools: [rebook]
      human_review_before_send: true
      human_review_before_return: unknown
      downstream_write: probably
      log_policy: metadata_only
      cost_centre: travel
---
sampling_review:
  server: travel-desk
  request_key: trip_digest
  model_hint: small
  max_tokens: 250
  untrusted_input: true
---
sampling_deprecation_plan:
  server: invoices
  remaining_calls: [analyze_invoice]
  temporary_mode: mrtr_compat_for_desktop
  removal_target: 2099-03-31
  replacement: host_owned_digest
---
mcp_review_gate:
  forbidden_new_features: [sampling/createMessage, roots/list]
  exceptions_require: [owner, removal_date]
