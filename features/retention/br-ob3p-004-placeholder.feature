@BR-OB3P-004 @reconstructed
Feature: One placeholder document is archived for each batch
  The placeholder is a short text document. Its keywords are the batch's claim numbers, and its text
  names the batch. Archiving it starts the deletion of those claims' documents in OnBase, which
  cannot be undone. So in these rules, "archived" means "sent for deletion".

  Scenario: Three claims in batches of two make two documents
    Given OnBase numbers new documents from 5001
    And the claims "05000001B, 05000002B, 05000003B" are due
    And the batch size is "2"
    When the retention job runs
    Then OnBase archives "05000001B, 05000002B" and "05000003B"
    And the log has the line "Claims sent to OnBase for Retention Processing. OnBase Document ID: 5002"
    And the history of claim "05000003B" says "as document 5002"
