@BR-OBKS-009
Feature: Flags reach OnBase as Y or N
  CLAIM EXPOSURE FLAG is Y unless its code is "0". CLAIM SECURED FLAG is Y if its code is R or T.
  POLICY SECURED FLAG is Y if its code is not blank. Every other keyword passes through.
  A site can change these codes, or add a flag, in the setting keywords.flags.

  Scenario Outline: A flag's code is translated
    Given document counting is on
    And claim "7000001A" has 3 documents
    And its "<keyword>" changed from "?" to <code>
    When the keyword job runs
    Then OnBase is asked to set "<keyword>" to "<sent>" on the documents of claim "7000001A"

    Examples:
      | keyword             | code | sent |
      | CLAIM EXPOSURE FLAG | "0"  | N    |
      | CLAIM EXPOSURE FLAG | "1"  | Y    |
      | CLAIM EXPOSURE FLAG | "00" | Y    |
      | CLAIM SECURED FLAG  | "R"  | Y    |
      | CLAIM SECURED FLAG  | "T"  | Y    |
      | CLAIM SECURED FLAG  | "Y"  | N    |
      | CLAIM SECURED FLAG  | "RT" | N    |
      | POLICY SECURED FLAG | "N"  | Y    |
      | POLICY SECURED FLAG | "  " | N    |
      | CLAIM STATUS        | "R"  | R    |

  Scenario: A site adds a code
    Given the codes "R, T, L" make "CLAIM SECURED FLAG" Y
    And claim "7000001A" has 3 documents
    And its "CLAIM SECURED FLAG" changed from "O" to "L"
    When the keyword job runs
    Then OnBase is asked to set "CLAIM SECURED FLAG" to "Y" on the documents of claim "7000001A"

  Scenario: The history shows the code and the flag
    Given claim "7000001A" has 3 documents
    And its "CLAIM SECURED FLAG" changed from "O" to "R"
    When the keyword job runs
    Then the history of record 1 says "from "O" to "R". As a flag, that is N to Y."
    And the history of record 1 says "[BR-OBKS-004, BR-OBKS-009, BR-OBKS-006, BR-OBKS-008]"
