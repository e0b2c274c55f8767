@DEP-014 @departure
Feature: With --keep-going, one bad claim or batch does not block the rest
  The legacy job had no way past a bad claim, so retention stood still. With --keep-going, a run
  sets each unsafe claim aside (DEP-008, DEP-011), goes past a batch or a mark that is refused, and
  archives the rest. It still ends with exit code 5. An outage or a batch in doubt ends it at once.

  If OnBase refuses a batch because of one claim, a batch size of 1 lets the others through.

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

  Scenario: OnBase refuses one batch
    Given the claims "05000001B, 05000002B, 05000003B" are due
    And OnBase refuses calls for "05000001B"
    When the retention job runs and keeps going
    Then it ends with exit code 5
    And OnBase archives "05000003B"
