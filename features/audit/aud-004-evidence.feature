@AUD-004 @departure
Feature: An export accounts for every record in it

  Background:
    Given 10 changes are queued
    And these changes are queued:
      | id | doc type group | person | for claim |
      | 11 | CLAIMS         | 49999  | 7000011A  |
      | 12 | LEGAL          | 40017  | 7000012A  |
      | 13 | LEGAL          | 40018  | 7000013A  |
    And person "49999" does not exist
    And the keyword job has run and kept going
    And Imaging has deleted record 12
    And the keyword job has run

  Scenario: The reconciliation
    When the auditor exports the journal
    Then the export says "13 records seen = 10 processed + 1 cleared + 1 withdrawn + 1 still open"
    And the export carries the seal in the log

  Scenario: A sample for a test of controls
    When the auditor exports a sample of 4 with seed 7
    Then the export holds the whole histories of 4 records
    And the same seed draws the same records again, and seed 8 draws others
