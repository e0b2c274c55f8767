@INF-002 @inferred
Feature: A person triggers a change, but each update's own key finds the documents
  A change to a person has one update for each claim or other key that it affects. The person's id
  is logged as the trigger, and is never sent to OnBase. Each update finds its documents by its own
  claim, policy, agency or group.

  Scenario: A claimant with two claims changes her name
    Given person "40017" is on these claims:
      | claim    | documents |
      | 7000001A | 2         |
      | 7000002A | 1         |
    And its "CLAIMANT LAST NAME" changed from "Smith" to "Jones"
    When the keyword job runs
    Then the log has the line "Trigger type: PERSON ID 40017"
    And OnBase gets these calls:
      | claim    | keyword            | value |
      | 7000001A | CLAIMANT LAST NAME | JONES |
      | 7000002A | CLAIMANT LAST NAME | JONES |
