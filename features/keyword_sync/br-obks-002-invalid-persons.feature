@BR-OBKS-002
Feature: Changes to persons who do not exist are cleared first
  Imaging clears them before it lists the backlog. They are reported as not processed.

  Scenario: One of two persons does not exist
    Given these changes are queued:
      | id | person | for claim |
      | 1  | 49999  | 7000001A  |
      | 2  | 40017  | 7000002A  |
    And person "49999" does not exist
    When the keyword job runs
    Then OnBase is called for "7000002A"
    And only record 2 is marked
    And the log says "ID 1, not processed: person 49999 does not exist"
    And the history of record 1 is "Cleared"
    And the history of claim "7000001A" says "Imaging cleared it, not processed"
