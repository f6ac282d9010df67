C     Fixed form, with a common block.
      SUBROUTINE LEGACY(N)
      COMMON /WORK/ FIRST, SECOND
      DIMENSION FIRST(1000), SECOND(3000)
      DO 10 I = 1,
     +          N
         FIRST(I) = I
         SECOND(3*I) = I
   10 CONTINUE
      END
