@BR-WIN-004
Feature: An error may bring its own exit code
  The legacy framework let an error choose the exit code, though neither legacy job ever did so.
  DEP-020 lists the codes that errors bring here.

  Scenario: An error with a code of its own does not end the run with 5
    Given another keyword run is in progress
    When the keyword job runs
    Then it ends with exit code 3
