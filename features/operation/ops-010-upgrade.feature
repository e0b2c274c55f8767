@OPS-010 @addition
Feature: A journal of an earlier release opens whole, and its first run upgrades it
  The upgrade rebuilds only the index, and is recorded in the history. No event is rewritten, so
  every seal in an old log still holds. Reading a journal never upgrades it, and nor does a run
  while the other job is running.

  Scenario: The first run upgrades the journal, and its old seal still holds
    Given a journal of format 1
    And the keyword job has run
    When the auditor verifies the journal against its old seal
    Then it ends with exit code 0
    And the journal has format 3
    And the whole history says "The journal went from format 1 to 3"
