@OPS-010
Feature: Further cases of OPS-010
  The rule is stated in features/operation/ops-010-upgrade.feature.

  Background:
    Given a journal of format 1

  Scenario: Reading an old journal leaves it as it is
    When the auditor verifies the journal against its old seal
    Then it ends with exit code 0
    And the journal has format 1

  Scenario: The upgrade does not happen beside a run of the other job
    Given another retention run is in progress
    When the keyword job runs
    Then it ends with exit code 3
    And the log says "Waiting for another run to end"
    And the journal has format 1
