@DEP-015 @departure
Feature: A failed mark is repeated only if Imaging still lists that claim under that id
  A mark goes by retention id alone, and the legacy job trusted the id. If the id has come to name
  another claim, the mark would keep that claim from retention for ever. So a mark that is left from
  an earlier run is made only for ids that still have the same claim number. If there are none, the
  batch is closed as withdrawn.

  Scenario: Before the mark is repeated, one id comes to name another claim
    Given the batch size is "100"
    And today is 2025-03-03
    And the claims "05000001B, 05000002B" are due
    And Imaging refuses to mark claims
    And the retention job has run
    And the claims "05000009B, 05000002B" are due
    When the trouble is over
    And the retention job runs
    Then it ends with exit code 0
    And the order of work is "archive, mark, archive, mark"
    And OnBase archives "05000001B, 05000002B" and "05000009B"
    And only retention ids 2, 1 are marked
    And the log says "Retention id 1 was claim 05000001B"
