@OPS-010 @departure
Feature: A journal of an earlier release opens whole, and its first run upgrades it
  Only the index is rebuilt. No event is rewritten, so every seal in an old log still holds.

  Background:
    Given a journal of format 1

  Scenario: Reading leaves it as it is
    When the auditor verifies the journal against its old seal
    Then it ends with exit code 0
    And the journal has format 1

  Scenario: The first run upgrades it, on the record
    Given the keyword job has run
    When the auditor verifies the journal against its old seal
    Then it ends with exit code 0
    And the journal has format 3
    And the whole history says "The journal went from format 1 to 3"

  Scenario: The upgrade does not happen beside a run of the other job
    Given another retention run is in progress
    When the keyword job runs
    Then it ends with exit code 3
    And the log says "Waiting for another run to end"
    And the journal has format 1
