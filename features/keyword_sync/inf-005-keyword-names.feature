@INF-005 @inferred
Feature: Keyword names and flag codes match in any letter case
  Spaces around a name or a code are ignored when it is compared. The keyword's name still goes to
  OnBase exactly as Imaging gave it.

  Scenario: A flag and its code are written in small letters, with spaces around them
    Given claim "7000001A" has 3 documents
    And its " Claim Secured Flag" changed from "O" to " r "
    When the keyword job runs
    Then OnBase is asked to set " Claim Secured Flag" to "Y" on the documents of claim "7000001A"
