#!/usr/bin/python3
"""opencv.py ROUTINE N: calls one routine of OpenCV on images of N x 3N/4, through OpenCL."""
import os
import sys

# OpenCV takes a CPU device only if it is told to.
os.environ.setdefault("OPENCV_OPENCL_DEVICE", ":CPU:")
import cv2
import numpy

width = int(sys.argv[2])
height = width * 3 // 4
random = numpy.random.default_rng(1)
colour = cv2.UMat(random.integers(0, 256, (height, width, 3), numpy.uint8))
grey = cv2.UMat(random.integers(0, 256, (height, width), numpy.uint8))
real = cv2.UMat(random.random((height, width), numpy.float32))
square = numpy.ones((3, 3), numpy.uint8)
turn = cv2.getRotationMatrix2D((width / 2, height / 2), 30, 1)

ROUTINES = {
    "arithmetic": lambda: [cv2.add(grey, grey), cv2.multiply(real, real), cv2.sqrt(real),
                           cv2.addWeighted(colour, 0.3, colour, 0.7, 1),
                           cv2.threshold(grey, 99, 255, cv2.THRESH_BINARY)],
    "colour": lambda: [cv2.cvtColor(colour, cv2.COLOR_BGR2GRAY),
                       cv2.cvtColor(colour, cv2.COLOR_BGR2HSV), cv2.merge(cv2.split(colour))],
    "filters": lambda: [cv2.GaussianBlur(grey, (5, 5), 0), cv2.blur(real, (3, 3)),
                        cv2.Sobel(grey, cv2.CV_16S, 1, 0), cv2.medianBlur(grey, 3),
                        cv2.filter2D(real, -1, numpy.eye(3, dtype=numpy.float32))],
    "morphology": lambda: [cv2.erode(grey, square), cv2.dilate(grey, square)],
    "geometry": lambda: [cv2.resize(colour, (width // 3, height // 3)), cv2.transpose(real),
                         cv2.flip(grey, 1), cv2.warpAffine(grey, turn, (width, height)),
                         cv2.copyMakeBorder(grey, 2, 2, 3, 3, cv2.BORDER_REFLECT)],
    "pyramids": lambda: [cv2.pyrDown(grey), cv2.pyrUp(grey)],
    "reductions": lambda: [cv2.sumElems(grey), cv2.minMaxLoc(real), cv2.meanStdDev(grey),
                           cv2.countNonZero(grey), cv2.norm(real), cv2.integral(grey)],
    "histogram": lambda: [cv2.equalizeHist(grey)],
    "features": lambda: [cv2.cornerHarris(grey, 2, 3, 0.04), cv2.Canny(grey, 300, 600)],
    "remap": lambda: [cv2.remap(grey, real, real, cv2.INTER_LINEAR),
                      cv2.warpPerspective(grey, numpy.eye(3), (width, height))],
    "smoothing": lambda: [cv2.bilateralFilter(grey, 5, 20, 2), cv2.Laplacian(grey, cv2.CV_16S)],
    "masks": lambda: [cv2.inRange(grey, 10, 99), cv2.compare(grey, grey, cv2.CMP_GT),
                      cv2.bitwise_and(colour, colour, mask=grey), cv2.absdiff(real, real),
                      cv2.normalize(real, None, 0, 1, cv2.NORM_MINMAX)],
    "dft": lambda: [cv2.dft(real, flags=cv2.DFT_COMPLEX_OUTPUT)],
}
results = ROUTINES[sys.argv[1]]()
cv2.ocl.finish()
