@OPS-031 @departure
Feature: A sensitive value goes to OnBase, and is shown to nobody
  The legacy job logged every value. Here a sensitive value reads "[masked]" in every log, history,
  page, export and report. A keyword is sensitive if its name has the whole words SSN,
  SOCIAL SECURITY, TAX ID, BIRTH or DOB, or if the site names it. The journal holds the real value.

  Scenario Outline: The keyword's name decides
    Given these changes are queued:
      | id | claim    | keyword   | to          |
      | 1  | 7000001A | <keyword> | 123-45-6789 |
    When the keyword job runs
    Then OnBase is sent the values "123-45-6789"
    And the log has the line "New value: <shown>"
    And the history of record 1 says "<shown>"

    Examples:
      | keyword         | shown       |
      | CLAIMANT SSN    | [masked]    |
      | EMPLOYER TAX ID | [masked]    |
      | ADOBE REFERENCE | 123-45-6789 |

  Scenario: Naming a keyword also masks what was journaled before
    Given these changes are queued:
      | id | claim    | keyword            | to       |
      | 1  | 7000001A | CLAIMANT DIAGNOSIS | Fracture |
    And the keyword job has run
    When the site names "CLAIMANT DIAGNOSIS" as sensitive
    And the keyword job runs
    Then the history of record 1 does not say "Fracture"
    And the history of claim "7000001A" does not say "FRACTURE"

  Scenario: An error that quotes the value is masked too
    Given these changes are queued:
      | id | claim    | keyword      | to          |
      | 1  | 7000001A | CLAIMANT SSN | 123-45-6789 |
    And OnBase refuses every call, saying "123456789 is not a valid number"
    When the keyword job runs
    Then the error says "[masked] is not a valid number"
    And the status says "[masked] is not a valid number"
