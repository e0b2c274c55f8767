@BR-OBKS-002
Feature: Changes to persons who do not exist are cleared first
  Before a run lists the queue, it has Imaging clear every change whose person does not exist. Each
  cleared change is logged as not processed, and is never sent to OnBase.

  If the job dies just as Imaging clears them, the journal shows that the clearing was asked for,
  but not which records it took.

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
