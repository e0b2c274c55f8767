@OPS-031 @departure
Feature: A sensitive value goes to OnBase, and is shown to nobody
  The legacy job logged every value, even those that OnBase itself masks. Here a sensitive value
  reads "[masked]" in every log, history, page, export and report. The journal holds the real value.
  A keyword is sensitive if its name has the whole words SSN, SOCIAL SECURITY, TAX ID, BIRTH,
  BIRTHDATE or DOB, or the words of an entry in keywords.sensitive. A plural counts, and so does a
  word that begins at a capital letter, as in ClaimantSSN. A record that names no keyword is
  sensitive too.

  Each run stores those names in the journal. So an auditor's copy is masked too, older events
  included, and a keyword stays masked after it is taken off the list. An empty value is shown. In
  an error, only that record's own values are masked, including those that Imaging has since
  corrected. So is a number of four or more digits that is made of their parts, such as 5/18/62 for
  1962-05-18. An operator's reason loses the values of every record that the command named.

  Scenario Outline: The keyword's name decides whether its value is masked
    Given these changes are queued:
      | id | claim    | keyword   | to          |
      | 1  | 7000001A | <keyword> | 123-45-6789 |
    When the keyword job runs
    Then OnBase is sent the value "123-45-6789"
    And the log has the line "New value: <shown>"
    And the history of record 1 says "<shown>"

    Examples:
      | keyword         | shown       |
      | CLAIMANT SSN    | [masked]    |
      | EMPLOYER TAX ID | [masked]    |
      | ClaimantSSN     | [masked]    |
      | ADOBE REFERENCE | 123-45-6789 |
