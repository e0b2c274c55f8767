@INF-002 @inferred
Feature: A person triggers a change, but each update's own key finds the documents

  Scenario: A claimant with two claims changes her name
    Given person "40017" is on these claims:
      | claim    | documents |
      | 7000001A | 2         |
      | 7000002A | 1         |
    And its "CLAIMANT LAST NAME" changed from "Smith" to "Jones"
    When the keyword job runs
    Then the log has the line "Trigger type: PERSON ID 40017"
    And OnBase is called for "7000001A, 7000002A"
