@BR-OB3P-004 @reconstructed
Feature: One placeholder document is archived for each batch
  Its keywords are the batch's claim numbers. Archiving it starts the deletion in OnBase.

  Scenario: Three claims in batches of two
    Given the claims "05000001B, 05000002B, 05000003B" are due
    And the batch size is "2"
    When the retention job runs
    Then OnBase archives "05000001B, 05000002B" and "05000003B"
    And the log has the line "Claims sent to OnBase for Retention Processing. OnBase Document ID: 5002"
    And the history of claim "05000003B" says "as document 5002"
