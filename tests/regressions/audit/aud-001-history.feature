@AUD-001
Feature: Further cases of AUD-001
  The rule is stated in features/audit/aud-001-history.feature.

  Background:
    Given the job is in synchronous mode
    And claim "05000001B" has 3 documents
    And its "ADJUSTER" changed from "Lee" to "Okafor"
    And the claim "05000001B" is due

  Scenario: How things stood before a failure was mended
    Given OnBase refuses every call, saying "Access denied"
    And the keyword job has run
    And the auditor notes the time
    When the trouble is over
    And the keyword job runs
    Then at the noted time, record 1 stood as "failed (Access denied)"

  Scenario: How things stood after a run
    Given the keyword job has run
    And the auditor notes the time
    Then at the noted time, record 1 stood as "sent, and marked processed"
