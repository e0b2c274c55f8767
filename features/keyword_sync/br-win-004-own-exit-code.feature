@BR-WIN-004
Feature: An error may bring its own exit code
  A run that finds the lock taken brings 3. A replay or a verification that finds a difference brings 4.

  Scenario: The lock is taken
    Given another keyword run is in progress
    When the keyword job runs
    Then it ends with exit code 3
