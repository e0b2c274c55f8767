@INF-003 @inferred
Feature: A record's document count is the sum over its updates
  The specification speaks of a record's count, but Imaging counts the documents of each update. The
  job adds those counts up.

  Scenario: A person has three claims, and two of them have documents
    Given document counting is on
    And person "40017" is on these claims:
      | claim    | documents |
      | 7000001A | 2         |
      | 7000002A | 0         |
      | 7000003A | 5         |
    And its "CLAIMANT LAST NAME" changed from "Smith" to "Jones"
    When the keyword job runs
    Then the log has the line "Updates with documents: 2, total documents: 7"
    And the log has the line "Update: CLAIM NUMBER 7000003A, documents: 5"
