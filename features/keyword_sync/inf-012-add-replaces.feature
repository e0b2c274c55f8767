@INF-012 @inferred
Feature: One ADD replaces a keyword's value, and one DELETE removes every value
  Like the legacy job, this one sends a bare ADD, and never the prior value. Hyland's own client
  replaces a value with a DELETE and an ADD. So at some sites the documents may keep both values,
  and a secured flag may be N and Y at once.

  Settle this on a test OnBase before going live: change one keyword, empty another, and read both
  back (OPS-020). If the change is doubled or the deletion is lost, OnBase's administrator must
  change the workflow.

  Scenario: A value is replaced without deleting the old one first
    Given claim "7000001A" has 3 documents
    And its "ADJUSTER" changed from "Lee" to "Okafor"
    When the keyword job runs
    Then OnBase receives the action "ADD"

  Scenario: Reading back shows a workflow that keeps the old value
    Given document counting is on
    And the site reads OnBase back
    And claim "7000001A" has 1 document
    And its "ADJUSTER" changed from "Lee" to "Okafor"
    And the keyword job has run
    And the "ADJUSTER" of those documents is "LEE + OKAFOR"
    When OnBase is read back
    Then the finding of record 1 is "Doubled"

  Scenario: A deletion names no value
    Given claim "7000001A" has 3 documents
    And its "ADJUSTER" changed from "Lee" to ""
    When the keyword job runs
    Then OnBase receives the action "DELETE"
