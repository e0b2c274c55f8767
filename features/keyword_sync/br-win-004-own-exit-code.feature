@BR-WIN-004
Feature: An error may bring its own exit code
  The legacy framework allowed it, and neither legacy job ever did. For the codes that errors
  bring here, see DEP-020.

  Scenario: An error with a code of its own does not end the run with 5
    Given another keyword run is in progress
    When the keyword job runs
    Then it ends with exit code 3
