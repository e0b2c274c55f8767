@DEP-014 @departure
Feature: With --keep-going, one bad claim or batch does not block the rest
  The legacy job had no way past it. The run still ends with exit code 5.

  Background:
    Given the batch size is "2"

  Scenario: Unsafe claims are set aside
    Given the claims "05000001B, , 05*, 05000004B, 05000005B, 05000006B" are due
    And claim "05000005B" closes on "2931-01-01"
    When the retention job runs and keeps going
    Then it ends with exit code 5
    And OnBase archives "05000001B, 05000004B" and "05000006B"
    And the error says "retention id 2 is blank"
    And the error says "retention id 3 "05*" holds an OnBase wildcard"
    And the error says "closes on 2931-01-01"
    And the status says "retention id 2 is blank"

  Scenario: Without it, the error names the way past
    Given the claims ", 05000002B, 05000003B" are due
    When the retention job runs
    Then nothing was sent or marked
    And the error says "add --keep-going"

  Scenario: The claim is corrected
    Given the claims "05*, 05000002B" are due
    And the retention job has run and kept going
    And the claims "05000001B, 05000002B" are due
    When the retention job runs
    Then it ends with exit code 0
    And OnBase archives "05000002B" and "05000001B"
    And the status says "Nothing is stuck."

  Scenario: OnBase refuses one batch
    Given 3 claims are due
    And OnBase refuses calls for "05000001B"
    When the retention job runs and keeps going
    Then it ends with exit code 5
    And OnBase archives "05000003B"

  Scenario: Imaging refuses one batch's mark
    Given 3 claims are due
    And Imaging refuses to mark retention id 1
    And the retention job has run
    When the retention job runs and keeps going
    Then it ends with exit code 5
    And only retention id 3 is marked

  Scenario: A batch in doubt ends the run all the same
    Given 3 claims are due
    And OnBase's reply for "05000001B" is lost
    When the retention job runs and keeps going
    Then OnBase archives "05000001B, 05000002B"
